#include "cli/interrupts.h"

#include <semaphore.h>
#include <unistd.h>

#include <csignal>

namespace dremlin::cli {
namespace {

std::atomic<int> pending = 0;
sem_t arrived;

void Note(int signal) {
  if (pending.exchange(signal) == SIGINT && signal == SIGINT) _exit(128 + signal);
  sem_post(&arrived);
}

}  // namespace

void CatchInterrupts() {
  sem_init(&arrived, 0, 0);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    // Under nohup, a hang-up stays ignored.
    if (std::signal(signal, Note) == SIG_IGN && signal == SIGHUP) std::signal(signal, SIG_IGN);
  }
  // A closed pipe becomes a failed write.
  std::signal(SIGPIPE, [](int) {});
}

int PendingInterrupt() { return pending; }

void ThrowIfInterrupted() {
  if (const int signal = pending.exchange(0)) throw Interrupted(signal);
}

void WaitForInterrupt() {
  while (pending == 0) sem_wait(&arrived);
}

}  // namespace dremlin::cli
