// The server's handle on one worker process, which it watches for time and memory.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <functional>
#include <set>

#include "js/protocol.h"

namespace dremlin::js {

using IsCancelled = std::function<bool()>;

// After any exception the process is in an unknown state, and fit only to be destroyed.
class WorkerProcess {
 public:
  using Clock = std::chrono::steady_clock;

  // Starts lib/dremlin_js, whose heap may grow to `memory_bytes`.
  explicit WorkerProcess(size_t memory_bytes);
  WorkerProcess(const WorkerProcess&) = delete;
  WorkerProcess& operator=(const WorkerProcess&) = delete;
  // Kills it.
  ~WorkerProcess();

  // Does nothing if it already has the function.
  void Define(uint32_t function, std::string_view description);
  void Send(Envelope envelope, const Values& values) const;
  // Returns kValues or kQuestion, and throws for any failure.
  MessageKind Receive(Values& values, Clock::time_point deadline, const IsCancelled& is_cancelled);

  // Drops all that its functions left behind. False if the process is not worth keeping.
  bool Reset();
  bool HasEnded() const;

 private:
  int Spawn(int socket);  // Returns 0, or an errno.
  void AwaitReply(Clock::time_point deadline, const IsCancelled& is_cancelled);
  size_t ResidentBytes() const;

  size_t memory_bytes_;
  int socket_ = -1;
  pid_t pid_ = 0;
  bool is_ready_ = false;
  std::set<uint32_t> functions_;
  Clock::time_point next_memory_check_;
};

}  // namespace dremlin::js
