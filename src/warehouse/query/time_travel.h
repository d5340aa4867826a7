// Tables as they were, within their dataset's time travel window.
#pragma once

#include "engine/duckdb/storage/stored_source.h"
#include "sql/analysis/environment.h"
#include "warehouse/context.h"

namespace dremlin::warehouse {

// The earliest time that can be read.
int64_t StartOfWindow(const Context& context, const DatasetName& dataset);

// A decorator counts milliseconds since 1970, or back from now. 0 is the earliest that is kept.
int64_t DecoratorTime(const Context& context, const TableName& name, const std::string& text);
// Narrows the slice to the partition that a decorator names.
void KeepPartition(storage::TableSlice& slice, std::string_view id);

// Also finds a table that has since been dropped or replaced. Throws if there was none.
// The slice has the partitions that had not expired by then.
storage::TableSlice SliceAsOf(const Context& context, const TableName& name, int64_t micros);

// Whether the option enable_change_history is set.
bool KeepsChangeHistory(const Table& table);
// Makes a source of the table's rows read what APPENDS or CHANGES asks for instead. Throws if
// BigQuery would refuse that.
void ReadHistory(const Context& context, const Table& table,
                 const sql::TableRequest::History& request, storage::StoredSource& source);

}  // namespace dremlin::warehouse
