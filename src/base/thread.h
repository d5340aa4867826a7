// A thread whose stack is large enough to analyze the most deeply nested SQL that is allowed.
#pragma once

#include <pthread.h>

#include <functional>
#include <optional>

namespace dremlin {

class Thread {
 public:
  // `work` must not throw.
  explicit Thread(std::function<void()> work);
  Thread(const Thread&) = delete;
  Thread& operator=(const Thread&) = delete;
  // Waits for the work to end, unless detached.
  ~Thread();

  void Detach();

 private:
  std::optional<pthread_t> handle_;
};

}  // namespace dremlin
