// Tables as they were, within their dataset's time travel window.
#pragma once

#include "engine/duckdb/storage/stored_source.h"
#include "sql/analysis/environment.h"
#include "warehouse/context.h"

namespace dremlin::warehouse {

// The earliest time that can be read.
int64_t StartOfWindow(const Context& context, const DatasetName& dataset);

// Also finds a table that has since been dropped or replaced. Throws if there was none.
TablePtr TableAsOf(const Context& context, const TableName& name, int64_t micros);

// Whether the option enable_change_history is set.
bool KeepsChangeHistory(const Table& table);
// The span of time that APPENDS or CHANGES reads. Throws if BigQuery would refuse it.
storage::StoredSource::History HistoryOf(const Context& context, const Table& table,
                                         const sql::TableRequest::History& request);

}  // namespace dremlin::warehouse
