// Threads that run tasks. One is started whenever none is idle, so a long task delays no other.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <list>
#include <mutex>

#include "base/thread.h"

namespace dremlin::warehouse {

class Workers {
 public:
  // Waits for all tasks to end.
  ~Workers();

  // The task must not throw.
  void Run(std::function<void()> task);

 private:
  void Work();

  std::mutex mutex_;
  std::condition_variable has_work_;
  std::deque<std::function<void()>> tasks_;
  size_t idle_count_ = 0;
  bool is_closing_ = false;
  std::list<Thread> threads_;
};

}  // namespace dremlin::warehouse
