#include "base/thread.h"

#include "base/error.h"
#include "base/limits.h"

namespace dremlin {
namespace {

// Only the pages that are touched take memory.
constexpr size_t kStackBytes = 64 * limits::kMebibyte;

using Work = std::function<void()>;

void* Run(void* work) {
  (*std::unique_ptr<Work>(static_cast<Work*>(work)))();
  return nullptr;
}

}  // namespace

Thread::Thread(std::function<void()> work) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackBytes);
  auto* owned_by_thread = new Work(std::move(work));
  const int failure = pthread_create(&handle_.emplace(), &attributes, Run, owned_by_thread);
  pthread_attr_destroy(&attributes);
  if (failure == 0) return;
  delete owned_by_thread;
  throw error::ResourcesExceeded("no more threads can be started");
}

Thread::~Thread() {
  if (handle_) pthread_join(*handle_, nullptr);
}

void Thread::Detach() { pthread_detach(*std::exchange(handle_, std::nullopt)); }

}  // namespace dremlin
