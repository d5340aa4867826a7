#include "engine/duckdb/storage/table_locks.h"

#include "base/ascii.h"
#include "base/error.h"

namespace dremlin::storage {
namespace {

// Case is ignored because a dataset may ignore it.
bool Overlap(const TableName& a, const TableName& b) {
  return a.project == b.project && EqualsIgnoreCase(a.dataset, b.dataset) &&
         (a.table.empty() || b.table.empty() || EqualsIgnoreCase(a.table, b.table));
}

}  // namespace

TableLocks::Guard::Guard(TableLocks& locks, std::vector<TableName> names,
                         const std::stop_token& stop, std::stop_source give_way)
    : locks_(locks) {
  std::unique_lock lock(locks.mutex_);
  place_ = locks.queue_.insert(locks.queue_.end(), {std::move(names), std::move(give_way)});
  const auto is_in_the_way = [&](const Claim& earlier) {
    return std::ranges::find_first_of(earlier.names, place_->names, Overlap) != earlier.names.end();
  };
  std::for_each(locks.queue_.begin(), place_, [&](Claim& earlier) {
    if (is_in_the_way(earlier)) earlier.give_way.request_stop();
  });
  const bool is_our_turn = locks.released_.wait(
      lock, stop, [&] { return std::none_of(locks.queue_.begin(), place_, is_in_the_way); });
  if (is_our_turn) return;
  lock.unlock();
  Leave();
  throw error::Cancelled();
}

TableLocks::Guard::~Guard() { Leave(); }

void TableLocks::Guard::Leave() {
  const std::scoped_lock lock(locks_.mutex_);
  locks_.queue_.erase(place_);
  locks_.released_.notify_all();
}

}  // namespace dremlin::storage
