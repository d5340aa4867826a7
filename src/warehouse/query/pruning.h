// Finds the partitions, and the tables of a wildcard, that a scan's conditions leave to be read.
#pragma once

#include <vector>

#include "engine/duckdb/storage/stored_source.h"
#include "sql/plan/table_reads.h"
#include "warehouse/context.h"

namespace dremlin::warehouse {

// For each slice of the source, the partitions that may hold rows that meet the conditions; absent
// if its table is ruled out altogether. Throws if a table requires a filter that is not there.
using KeptPartitions = std::vector<std::optional<std::vector<PartitionKey>>>;
KeptPartitions Prune(const Context& context, const storage::StoredSource& source,
                     const sql::plan::TableRead& read);

}  // namespace dremlin::warehouse
