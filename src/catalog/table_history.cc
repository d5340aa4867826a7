#include "catalog/table_history.h"

namespace dremlin {

// A snapshot's rows never change.
bool HasExpiredAt(const Table& table, PartitionKey partition, int64_t micros) {
  const std::optional<int64_t> ms = table.partition_expiration_ms;
  return ms && table.kind != TableKind::kSnapshot && partition < kUnpartitioned &&
         PartitionEnd(table.partitioning, partition) + *ms * 1000 <= micros;
}

}  // namespace dremlin
