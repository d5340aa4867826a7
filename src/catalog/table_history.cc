#include "catalog/table_history.h"

#include <algorithm>

namespace dremlin {

// A snapshot's rows never change.
bool HasExpiredAt(const Table& table, PartitionKey partition, int64_t micros) {
  const std::optional<int64_t> ms = table.partition_expiration_ms;
  return ms && table.kind != TableKind::kSnapshot && partition < kUnpartitioned &&
         PartitionEnd(table.partitioning, partition) + *ms * 1000 <= micros;
}

std::vector<PartitionKey> ExpiredPartitions(const Table& table) {
  std::vector<PartitionKey> expired;
  for (const auto& [key, partition] : table.stored.partitions()) {
    if (partition.rows > 0 && table.HasExpired(key)) expired.push_back(key);
  }
  return expired;
}

Schema WithPresentNames(Schema fields, std::span<const ColumnId> ids, const Table& table) {
  for (size_t i = 0; i < ids.size(); ++i) {
    const auto kept = std::ranges::find(table.column_ids, ids[i]);
    fields[i].name =
        kept != table.column_ids.end() ? table.schema[kept - table.column_ids.begin()].name : "";
  }
  return fields;
}

}  // namespace dremlin
