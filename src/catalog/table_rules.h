// What BigQuery demands of a definition before it stores one. Each function throws kInvalid.
#pragma once

#include "base/error.h"
#include "catalog/dataset.h"
#include "catalog/table.h"

namespace dremlin {

void CheckDataset(const Dataset& dataset);
// The name, labels, schema, partitioning, clustering and keys.
void CheckTable(const Table& table);
// Column names, nesting, and the parameters of types.
void CheckSchema(const Schema& schema);

// Whether the length, precision and scale of `to` allow each value of `from`.
bool HasWiderParameters(const Field& from, const Field& to);

// The rules of tables.patch and of appending jobs: fields are matched by name, and none is lost or
// changes its type. Fields may be added unless REQUIRED, and may be relaxed.
void CheckSchemaUpdate(const TableName& table, const Schema& before, const Schema& after);
// "Provided Schema does not match Table ...", followed by the cause.
Error SchemaMismatch(const TableName& table, std::string_view cause);
// For an operation that its kind of table does not allow.
Error WrongKind(const Table& table);

}  // namespace dremlin
