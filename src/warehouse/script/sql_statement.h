// The statements that can be a job by themselves: queries, DML, DDL, ASSERT and those that begin
// and end transactions.
#pragma once

#include "sql/syntax/script_tree.h"
#include "warehouse/script/state.h"

namespace dremlin::warehouse::script {

bool IsSqlStatement(const sql::ast::Statement& statement);
StatementResult RunSqlStatement(const Context& context, const sql::ast::Statement& statement,
                                State& state);

// NULL counts as false.
inline bool IsTrue(const Value& condition) { return !condition.is_null() && condition.As<bool>(); }

}  // namespace dremlin::warehouse::script
