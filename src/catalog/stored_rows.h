// Where a table's rows are kept, and how many there are. Only the storage code changes this.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "catalog/partitioning.h"

namespace dremlin {

// A column keeps its id when it is renamed, and no id is used twice in one table.
using ColumnId = int32_t;

// BigQuery's logical size of each leaf of each column, indexed by ColumnId. A column that is newer
// than the partition's last write has none.
using LeafSizes = std::vector<std::vector<int64_t>>;

struct PartitionStatistics {
  int64_t rows = 0;
  // Shared, because each write copies the statistics of all partitions. It is never null.
  std::shared_ptr<const LeafSizes> leaf_bytes;
  int64_t modified_micros = 0;
  int64_t last_write = 0;
  // The id for the partition's next row, or 0 if that must start a block.
  int64_t next_row_id = 0;

  std::span<const int64_t> LeafBytes(ColumnId column) const;
  int64_t Bytes(ColumnId column) const;
};

using PartitionMap = std::map<PartitionKey, PartitionStatistics>;

struct StoredRows {
  // Names the engine's tables. It is 0 until a row is written.
  int64_t id = 0;
  // The last write, and the last that removed rows. Write ids rise with commit order in a table.
  int64_t last_write = 0;
  int64_t last_removal = 0;
  // A partition that has lost all its rows stays here.
  std::shared_ptr<const PartitionMap> partition_map;

  const PartitionMap& partitions() const;
};

}  // namespace dremlin
