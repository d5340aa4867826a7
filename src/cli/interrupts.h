// Turns Ctrl-C, SIGTERM and SIGHUP into a request to stop, so that commands can clean up.
#pragma once

#include <stdexcept>

namespace dremlin::cli {

class Interrupted : public std::runtime_error {
 public:
  explicit Interrupted(int signal) : runtime_error("Interrupted"), signal_(signal) {}

  int signal() const { return signal_; }

 private:
  int signal_;
};

// A second Ctrl-C, before the first is taken, ends the process at once.
void CatchInterrupts();

// The signal that has arrived, or 0.
int PendingInterrupt();
// Takes the pending signal, if any, and throws it as Interrupted.
void ThrowIfInterrupted();
void WaitForInterrupt();

}  // namespace dremlin::cli
