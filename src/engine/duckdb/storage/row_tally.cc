#include "engine/duckdb/storage/row_tally.h"

#include "base/clock.h"
#include "base/limits.h"
#include "catalog/column_values.h"
#include "catalog/row_limits.h"
#include "engine/duckdb/storage/layout.h"
#include "engine/duckdb/storage/scan_sql.h"

namespace dremlin::storage {
namespace {

// The arguments of Add and Remove.
constexpr size_t kPartition = 1;
constexpr size_t kRowid = 2;
constexpr size_t kFirstColumn = 3;

RowTally::Rows RowsOfCall(const functions::KernelCall& call) {
  return {call.arguments[kPartition], call.arguments.subspan(kFirstColumn), call.rows};
}

}  // namespace

RowTally::RowTally(const Table& table, int64_t write_id, int64_t first_block,
                   std::optional<PartitionKey> only_partition)
    : table_(table),
      write_id_(write_id),
      only_partition_(only_partition),
      partitions_(table.stored.partitions()),
      next_block_(first_block) {
  for (const auto& [key, partition] : partitions_) {
    next_block_ = std::max(next_block_, (partition.next_row_id >> kBlockShift) + 1);
  }
}

void RowTally::Partition(const functions::KernelCall& call) {
  const Partitioning& partitioning = StateOf<RowTally>(call).table_.partitioning;
  for (size_t row = 0; row < call.rows; ++row) {
    call.result.Set(row, PartitionOf(partitioning, {call.arguments[1], row}));
  }
}

void RowTally::Add(const functions::KernelCall& call) {
  StateOf<RowTally>(call).AddRows(RowsOfCall(call), call.result);
}

void RowTally::AddRows(const Rows& rows, ColumnWriter& ids) {
  for (size_t i = 0; i < table_.schema.size(); ++i) {
    CheckValues(table_.schema[i], rows.columns[i], rows.count);
  }
  Count(rows, &ids);
}

void RowTally::Remove(const functions::KernelCall& call) {
  auto& tally = StateOf<RowTally>(call);
  tally.RemoveRows(RowsOfCall(call), call.arguments[kRowid]);
  for (size_t row = 0; row < call.rows; ++row) call.result.Set(row, tally.write_id_);
}

void RowTally::RemoveRows(const Rows& rows, const ColumnView& rowids) {
  Count(rows, nullptr);
  const std::scoped_lock lock(mutex_);
  for (size_t row = 0; row < rows.count; ++row) removed_rowids_.push_back(rowids.Get<int64_t>(row));
}

// Rows come sorted by partition, or nearly so, and are counted a run at a time.
void RowTally::Count(const Rows& rows, ColumnWriter* ids) {
  const ColumnView& keys = rows.partitions;
  for (size_t first = 0, end = 0; first < rows.count; first = end) {
    while (end < rows.count && keys.Get<int64_t>(end) == keys.Get<int64_t>(first)) ++end;
    CountRun(rows, first, end - first, ids);
  }
}

void RowTally::CountRun(const Rows& all, size_t first_row, size_t rows, ColumnWriter* ids) {
  LeafSizes bytes;
  int64_t total_bytes = 0;
  for (const ColumnView& column : all.columns) {
    AddLeafBytes(column, first_row, rows, bytes.emplace_back(LeafCount(column.type)));
    total_bytes = std::reduce(bytes.back().begin(), bytes.back().end(), total_bytes);
  }
  if (ids != nullptr) CheckRowSizes(all.columns, first_row, rows, total_bytes);
  const auto key = all.partitions.Get<int64_t>(first_row);
  const int sign = ids != nullptr ? 1 : -1;

  const std::scoped_lock lock(mutex_);
  if (sign > 0) CheckMayWrite(key);
  PartitionStatistics& partition = partitions_[key];
  partition.rows += sign * static_cast<int64_t>(rows);
  partition.last_write = write_id_;
  partition.modified_micros = NowMicros();
  LeafSizes& sizes = OwnSizes(key, partition);
  counts_.rows += static_cast<int64_t>(rows);
  for (size_t i = 0; i < bytes.size(); ++i) {
    std::vector<int64_t>& leaves = sizes[table_.column_ids[i]];
    leaves.resize(bytes[i].size());
    for (size_t leaf = 0; leaf < leaves.size(); ++leaf) {
      leaves[leaf] += sign * bytes[i][leaf];
      counts_.bytes += bytes[i][leaf];
    }
  }
  if (ids == nullptr) return;
  for (size_t row = first_row; row < first_row + rows; ++row) ids->Set(row, NewRowId(partition));
}

LeafSizes& RowTally::OwnSizes(PartitionKey key, PartitionStatistics& partition) {
  std::shared_ptr<LeafSizes>& sizes = own_sizes_[key];
  if (!sizes) {
    sizes = std::make_shared<LeafSizes>(partition.leaf_bytes ? *partition.leaf_bytes : LeafSizes());
    sizes->resize(table_.next_column_id);
    partition.leaf_bytes = sizes;
  }
  return *sizes;
}

void RowTally::CheckMayWrite(PartitionKey key) {
  if (only_partition_ && key != *only_partition_) {
    throw error::Invalid(
        "Some rows belong to different partitions rather than destination partition {}",
        PartitionId(table_.partitioning, *only_partition_));
  }
  if (own_sizes_.contains(key)) return;
  if (own_sizes_.size() >= limits::kMaxPartitionsPerJob) {
    throw error::ResourcesExceeded(fmt::format("Too many partitions produced by query, allowed {}",
                                               limits::kMaxPartitionsPerJob));
  }
  const auto has_rows = [](const auto& entry) { return entry.second.rows > 0; };
  const auto found = partitions_.find(key);
  if (partitions_.size() >= limits::kMaxPartitions &&
      (found == partitions_.end() || !has_rows(*found)) &&
      std::cmp_greater_equal(std::ranges::count_if(partitions_, has_rows),
                             limits::kMaxPartitions)) {
    throw error::ResourcesExceeded(
        fmt::format("A table may have at most {} partitions", limits::kMaxPartitions));
  }
}

int64_t RowTally::NewRowId(PartitionStatistics& partition) {
  const size_t place = PlaceInBlock(partition.next_row_id);
  if (place == 0 || place == kRowsInBlock) partition.next_row_id = next_block_++ << kBlockShift;
  return partition.next_row_id++;
}

std::shared_ptr<const PartitionMap> RowTally::TakePartitions() {
  return std::make_shared<const PartitionMap>(std::move(partitions_));
}

}  // namespace dremlin::storage
