#include "warehouse/query/query_cache.h"

#include "base/limits.h"

namespace dremlin::warehouse {
namespace {

constexpr size_t kMaxBytes = 16 * limits::kMebibyte;
constexpr size_t kEntryBytes = 512;

}  // namespace

std::shared_ptr<const Result> QueryCache::Find(const std::string& key) {
  const std::scoped_lock lock(mutex_);
  const auto found = results_.find(key);
  return found != results_.end() ? found->second.lock() : nullptr;
}

void QueryCache::Add(std::string key, const std::shared_ptr<const Result>& result) {
  const std::scoped_lock lock(mutex_);
  if (bytes_ > kMaxBytes) {
    results_.clear();
    bytes_ = 0;
  }
  bytes_ += key.size() + kEntryBytes;
  results_[std::move(key)] = result;
}

}  // namespace dremlin::warehouse
