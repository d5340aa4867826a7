// Completes and checks the definition of a table before it is stored.
#pragma once

#include "warehouse/context.h"

namespace dremlin::warehouse {

// Gives the table its dataset's defaults and its column ids, and checks it.
void CompleteNewTable(const Context& context, const Catalog& catalog, Table& table);

// Sets a view's schema from its query, and an external table's from its files if it has none.
void DeriveSchema(const Context& context, Table& table);
// Checks the default expressions of the columns.
void CheckDefaults(const Context& context, const Schema& schema);

// A plain, empty table that is defined as the source is.
Table CopyOfDefinition(const Table& source, TableName name);

// BigQuery refuses to replace a table with one that is partitioned otherwise.
void CheckSamePartitioning(const Table& existing, const Table& wanted);

}  // namespace dremlin::warehouse
