// Stores a few rows that are already at hand. Planning a statement would cost more than the work.
#pragma once

#include "engine/duckdb/storage/connection.h"
#include "engine/duckdb/storage/row_tally.h"
#include "sql/plan/relation.h"

namespace dremlin::storage {

// Far less than a row group, within which the order of rows does not help a scan.
inline constexpr size_t kFewRows = 5'000;

// The query's rows, if they are constants or all of a small source; else null.
std::shared_ptr<const RowSource> FewRowsOf(const sql::plan::Query& query);

// Adds them, unsorted, to the tally's table, by the rules of TableWriter::Insert. In a change set,
// a row that has an id is an update.
void AppendFewRows(Connection& connection, const RowSource& rows, const Schema& schema,
                   RowTally& tally);

}  // namespace dremlin::storage
