#include "js/session.h"

#include "base/limits.h"

namespace dremlin::js {
namespace {

using WorkerPtr = std::unique_ptr<WorkerProcess>;

WorkerPtr TakeLast(std::mutex& mutex, std::vector<WorkerPtr>& workers) {
  const std::lock_guard lock(mutex);
  if (workers.empty()) return nullptr;
  WorkerPtr last = std::move(workers.back());
  workers.pop_back();
  return last;
}

// Wiped workers, which save a statement the time that V8 takes to start.
class Spares {
 public:
  // Never destroyed, since a job may outlast main. Workers end when their sockets close.
  static Spares& OfProcess() {
    static auto* const spares = new Spares();
    return *spares;
  }

  WorkerPtr Take() {
    while (WorkerPtr spare = TakeLast(mutex_, workers_)) {
      if (!spare->HasEnded()) return spare;
    }
    return std::make_unique<WorkerProcess>(limits::kMaxJavaScriptMemory);
  }

  void Offer(WorkerPtr worker) {
    if (!worker->Reset()) return;
    const std::lock_guard lock(mutex_);
    if (workers_.size() <= std::thread::hardware_concurrency()) {
      workers_.push_back(std::move(worker));
    }
  }

 private:
  std::mutex mutex_;
  std::vector<WorkerPtr> workers_;
};

}  // namespace

Session::~Session() {
  for (WorkerPtr& worker : idle_) Spares::OfProcess().Offer(std::move(worker));
}

void Session::WithWorker(const std::function<void(WorkerProcess&)>& use) {
  WorkerPtr worker = TakeLast(mutex_, idle_);
  if (!worker) worker = Spares::OfProcess().Take();
  use(*worker);
  const std::lock_guard lock(mutex_);
  idle_.push_back(std::move(worker));
}

}  // namespace dremlin::js
