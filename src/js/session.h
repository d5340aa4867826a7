// The workers of one statement. Its functions keep their global variables there until it ends.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "js/worker_process.h"

namespace dremlin::js {

class Function;

class Session {
 public:
  Session() = default;
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  // Wipes its workers, and keeps a few for later statements.
  ~Session();

  // Lends `use` a worker that no other thread has. If `use` throws, the worker is killed.
  void WithWorker(const std::function<void(WorkerProcess&)>& use);

  // These two are for analysis, which has one thread. Calls of one function share a Function.
  std::weak_ptr<const Function>& FunctionNamed(const std::string& name) { return functions_[name]; }
  uint32_t NewFunctionId() { return ++last_function_id_; }

 private:
  std::map<std::string, std::weak_ptr<const Function>> functions_;
  uint32_t last_function_id_ = 0;
  std::mutex mutex_;
  std::vector<std::unique_ptr<WorkerProcess>> idle_;
};

}  // namespace dremlin::js
