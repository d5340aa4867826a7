#include "warehouse/changes/streams.h"

namespace dremlin::warehouse {
namespace {

constexpr size_t kMaxRememberedIds = 1'000'000;

}  // namespace

void Streams::Enqueue(const TableName& table, WaitingRows& rows) {
  const std::scoped_lock lock(mutex_);
  waiting_[table].push_back(&rows);
}

std::vector<WaitingRows*> Streams::TakeWaiting(const TableName& table) {
  const std::scoped_lock lock(mutex_);
  auto entry = waiting_.extract(table);
  return entry ? std::move(entry.mapped()) : std::vector<WaitingRows*>{};
}

bool Streams::HasId(const std::string& key) {
  const std::scoped_lock lock(mutex_);
  const int64_t earliest = NowMicros() - kMicrosPerMinute;
  while (!id_arrivals_.empty() &&
         (id_arrivals_.front().first < earliest || id_arrivals_.size() > kMaxRememberedIds)) {
    ids_.erase(id_arrivals_.front().second);
    id_arrivals_.pop_front();
  }
  return ids_.contains(key);
}

void Streams::AddIds(const std::unordered_set<std::string>& keys) {
  const std::scoped_lock lock(mutex_);
  const int64_t now = NowMicros();
  for (const std::string& key : keys) {
    ids_.insert(key);
    id_arrivals_.emplace_back(now, key);
  }
}

}  // namespace dremlin::warehouse
