// INSERT, UPDATE, DELETE and MERGE as queries of their change sets.
#pragma once

#include "sql/analysis/scope.h"
#include "sql/syntax/dml_tree.h"

namespace dremlin::sql {

// Its columns are those that AnalyzeDml describes.
Rows AnalyzeChangeSet(const Scope& scope, const ast::Dml& statement);

// The outputs of a query, each assigned to its field.
Exprs AssignOutputs(const Scope& scope, const Names& outputs, const Schema& fields,
                    Position position);

}  // namespace dremlin::sql
