#include "engine/duckdb/storage/change_tally.h"

#include "engine/duckdb/storage/layout.h"
#include "engine/duckdb/storage/scan_sql.h"

namespace dremlin::storage {
namespace {

ChangeTally::Fate FateIn(std::span<const ChangeTally::Fate> block, int64_t id) {
  return PlaceInBlock(id) < block.size() ? block[PlaceInBlock(id)] : ChangeTally::kKept;
}

}  // namespace

void ChangeTally::Note(const ColumnView& ids, const ColumnView& are_deleted, size_t rows) {
  const std::scoped_lock lock(mutex_);
  for (size_t row = 0; row < rows; ++row) {
    if (ids.IsNull(row)) {
      ++counts_.inserted;
      continue;
    }
    const auto id = ids.Get<int64_t>(row);
    const Fate fate = are_deleted.Get<bool>(row) ? kDeleted : kUpdated;
    std::vector<Fate>& block = blocks_[id >> kBlockShift];
    if (block.size() <= PlaceInBlock(id)) block.resize(PlaceInBlock(id) + 1);
    const Fate earlier = std::exchange(block[PlaceInBlock(id)], fate);
    if (earlier == kKept) {
      ++(fate == kDeleted ? counts_.deleted : counts_.updated);
    } else if (earlier == kUpdated || fate == kUpdated) {
      throw error::InvalidQuery(
          "UPDATE/MERGE must match at most one source row for each target row");
    }
    least_id_ = std::min(least_id_, id);
    greatest_id_ = std::max(greatest_id_, id);
  }
}

std::span<const ChangeTally::Fate> ChangeTally::Block(int64_t number) const {
  const auto found = blocks_.find(number);
  return found != blocks_.end() ? found->second : std::span<const Fate>();
}

ChangeTally::Fate ChangeTally::FateOf(int64_t id) const {
  return FateIn(Block(id >> kBlockShift), id);
}

void ChangeTally::NoteAll(const functions::KernelCall& call) {
  StateOf<ChangeTally>(call).Note(call.arguments[1], call.arguments[2], call.rows);
  call.result.CopyRows(0, call.arguments[2], 0, call.rows);
}

void ChangeTally::Fates(const functions::KernelCall& call) {
  const auto& changed = StateOf<const ChangeTally>(call);
  int64_t number = -1;
  std::span<const Fate> block;
  for (size_t row = 0; row < call.rows; ++row) {
    const auto id = call.arguments[1].Get<int64_t>(row);
    if (id >> kBlockShift != number) block = changed.Block(number = id >> kBlockShift);
    call.result.Set(row, int64_t{FateIn(block, id)});
  }
}

}  // namespace dremlin::storage
