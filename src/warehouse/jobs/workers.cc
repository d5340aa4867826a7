#include "warehouse/jobs/workers.h"

namespace dremlin::warehouse {
namespace {

// Past this, tasks queue, as BigQuery's jobs do when a project runs too many.
constexpr size_t kMaxThreads = 100;

}  // namespace

Workers::~Workers() {
  {
    const std::scoped_lock lock(mutex_);
    is_closing_ = true;
  }
  has_work_.notify_all();
  threads_.clear();
}

void Workers::Run(std::function<void()> task) {
  {
    const std::scoped_lock lock(mutex_);
    if (tasks_.size() >= idle_count_ && threads_.size() < kMaxThreads) {
      threads_.emplace_back([this] { Work(); });
    }
    tasks_.push_back(std::move(task));
  }
  has_work_.notify_one();
}

void Workers::Work() {
  while (true) {
    std::unique_lock lock(mutex_);
    ++idle_count_;
    has_work_.wait(lock, [&] { return is_closing_ || !tasks_.empty(); });
    --idle_count_;
    if (tasks_.empty()) return;
    const std::function<void()> task = std::move(tasks_.front());
    tasks_.pop_front();
    lock.unlock();
    task();
  }
}

}  // namespace dremlin::warehouse
