// Finds the partitions, and the tables of a wildcard, that a scan's conditions leave to be read.
#pragma once

#include <vector>

#include "engine/duckdb/storage/stored_source.h"
#include "sql/plan/table_reads.h"
#include "warehouse/context.h"

namespace dremlin::warehouse {

// A column of the scan whose values are known, or bounded, before any row is read.
struct KnownColumn {
  sql::plan::Column column;
  bool is_exact = false;
};

// Gives the least and the greatest value of a known column in one of the candidates.
using BoundsWriter =
    std::function<void(size_t candidate, size_t column, Output least, Output greatest)>;

// Which of the candidates may meet the conditions; absent if these say nothing of the columns.
std::optional<std::vector<bool>> MayMatch(const Context& context,
                                          const std::vector<sql::plan::ExprPtr>& conditions,
                                          const std::vector<KnownColumn>& known,
                                          size_t candidate_count, const BoundsWriter& write);

// For each slice of the source, the partitions that may hold rows that meet the conditions; absent
// if its table is ruled out altogether. Throws if a table requires a filter that is not there.
using KeptPartitions = std::vector<std::optional<std::vector<PartitionKey>>>;
KeptPartitions Prune(const Context& context, const storage::StoredSource& source,
                     const sql::plan::TableRead& read);

}  // namespace dremlin::warehouse
