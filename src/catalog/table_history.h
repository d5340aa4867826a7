// Relates a table's rows and columns to other times than the present.
#pragma once

#include "catalog/table.h"

namespace dremlin {

bool HasExpiredAt(const Table& table, PartitionKey partition, int64_t micros);

}  // namespace dremlin
