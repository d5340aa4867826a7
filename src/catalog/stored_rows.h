// Where a table's rows are kept, and how many there are. Only the storage code changes this.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "catalog/partitioning.h"

namespace dremlin {

// A column keeps its id when it is renamed, and no id is used twice in one table.
using ColumnId = int32_t;

struct PartitionStatistics {
  int64_t rows = 0;
  // BigQuery's logical size of each column, indexed by ColumnId. It may be shorter than that.
  std::vector<int64_t> column_bytes;
  int64_t modified_micros = 0;
  int64_t last_write = 0;
  // The id for the partition's next row, or 0 if that must start a block.
  int64_t next_row_id = 0;

  int64_t Bytes(ColumnId column) const {
    return static_cast<size_t>(column) < column_bytes.size() ? column_bytes[column] : 0;
  }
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
