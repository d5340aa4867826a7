// Rows are kept in partition and clustering order, so that the engine can skip row groups.
#pragma once

#include <string>

#include "catalog/table.h"
#include "engine/duckdb/storage/connection.h"

namespace dremlin::storage {

// " ORDER BY ...", or empty if the table has no order.
std::string OrderClause(const Table& table);

// Each write is sorted only in itself, so many that touch the same partitions scatter them.
bool IsScattered(Connection& connection, const Table& table);
// The rows keep their ids and their writes, but not their offsets. The caller holds the table.
void SortRows(Connection& connection, const Table& table);

}  // namespace dremlin::storage
