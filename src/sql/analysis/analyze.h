// Syntax trees to typed plans that are ready for an engine.
#pragma once

#include <string>
#include <vector>

#include "sql/analysis/environment.h"
#include "sql/syntax/dml_tree.h"

namespace dremlin::sql {

struct AnalyzedQuery {
  plan::Query plan;
  std::vector<std::string> names;  // One for each column; empty where it has none.
  // False if it calls RAND, CURRENT_DATE, SESSION_USER or the like.
  bool is_repeatable = true;
};

// With `columns`, the query must have as many, and each is assigned to its field: coerced, and
// fitted to a parameterized type.
AnalyzedQuery AnalyzeQuery(const Environment& environment, const ast::Query& query,
                           const Schema* columns = nullptr);

// A query of one row and one column. With `type`, the value is assigned to that.
AnalyzedQuery AnalyzeExpression(const Environment& environment, const ast::ExprPtr& expression,
                                const std::optional<Type>& type = std::nullopt);

// The change set of a statement, one row for each row that it inserts, updates or deletes: the
// target row's id (NULL for an insert), whether the row is deleted, and the new value of each
// column. Last comes _PARTITIONTIME if the target has it, NULL where an insert does not give it.
// A target row that matches several source rows appears once for each. The target is looked up
// exactly once with is_dml_target.
AnalyzedQuery AnalyzeDml(const Environment& environment, const ast::Dml& statement);

// Checks the body of a SQL function or table function, and returns its result type; for a table
// function, a STRUCT of its columns. With an ANY TYPE argument only the syntax can be checked,
// and the result is the declared type, if any.
std::optional<Type> AnalyzeRoutine(const Environment& environment, const Routine& routine);

// The type, with any collation. Parameters, as in STRING(10), are refused.
Type AnalyzeType(const ast::TypeName& name);
// The same as a nameless field, which can hold the parameters.
Field AnalyzeFieldType(const ast::TypeName& name);

// The query's rows if they are known without an engine, as those of SELECT 1 are; else null.
std::shared_ptr<const RowSource> ConstantRows(const plan::Query& query);

}  // namespace dremlin::sql
