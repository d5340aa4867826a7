// Carries out a job's dispositions: creates, fills, extends or replaces its destination table.
#pragma once

#include <functional>
#include <vector>

#include "engine/duckdb/storage/table_writer.h"
#include "warehouse/changes/destination.h"
#include "warehouse/changes/new_table.h"

namespace dremlin::warehouse {

// Only a declared schema says that a field is NULLABLE. A query's rows are checked one by one.
enum class RowOrigin { kQuery, kFiles, kTable };

// Gets the table whose schema will stay, or null, and gives rows that all have the same schema.
using RowSupplier = std::function<std::vector<storage::Rows>(const Table* existing)>;

storage::RowCounts WriteRows(const Context& context, const Destination& destination,
                             RowOrigin origin, const RowSupplier& supply);

}  // namespace dremlin::warehouse
