// Relates a table's rows and columns to other times than the present.
#pragma once

#include "catalog/table.h"

namespace dremlin {

bool HasExpiredAt(const Table& table, PartitionKey partition, int64_t micros);
// Those that still have rows.
std::vector<PartitionKey> ExpiredPartitions(const Table& table);

// Earlier columns of the table, under the names that they have in it. A dropped one has none.
Schema WithPresentNames(Schema fields, std::span<const ColumnId> ids, const Table& table);

}  // namespace dremlin
