// Row access policies: how they are defined, and which rows they let a caller see.
#pragma once

#include "sql/syntax/expression_tree.h"
#include "warehouse/changes/definitions.h"

namespace dremlin::warehouse::ddl {

// A predicate over the table's columns; null if the caller sees every row. A policy counts as it is
// now, even in a transaction that began earlier.
sql::ast::ExprPtr VisibleRows(const Context& context, const Table& table);
// For what reads or changes a table without a query's filter: DML, copies, extracts, previews and
// time travel. The caller must be allowed to read the table, and if it has policies, one of the
// caller's must have the filter TRUE.
void RequireAllRows(const Context& context, const Table& table);
// The same for a table's past, which the policies of each later version guard too.
void RequireAllRowsSince(const Context& context, const Table& past);
// Throws unless the caller may now read all the rows that `earlier` could when the table was
// `seen`.
void RequireSameRows(const Context& context, const Principal& earlier, const Table& seen);

// Checks the filter and the grantees, and sets the times.
DdlOperation PutRowAccessPolicy(const Context& context, const TableName& table,
                                RowAccessPolicy policy, IfExists if_exists);
// Dropping a table's last policy opens all its rows, and so needs `force`.
void DropRowAccessPolicy(const Context& context, const TableName& table, const std::string& name,
                         bool force);

}  // namespace dremlin::warehouse::ddl
