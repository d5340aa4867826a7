// Legacy SQL's JavaScript functions, which emit any number of rows for each row of a table.
#pragma once

#include <span>

#include "js/code.h"
#include "sql/analysis/scope.h"

namespace dremlin::sql {

// What one call of bigquery.defineFunction declared.
struct RowFunction {
  std::string name;
  std::vector<std::string> input_columns;  // As written; a record's leaf is "person.age".
  Schema output;
  std::shared_ptr<const std::vector<js::Code>> resources;
};

// Runs the resources in order, in a worker. Environment::ReadCode gives the text of a gs:// one.
std::vector<RowFunction> DefineRowFunctions(const Scope& scope, std::vector<js::Code> resources);

// The rows emitted for `row`, as an ARRAY of STRUCTs with the output's fields. `row` is a STRUCT
// that becomes the function's first argument field by field, so name them as in input_columns.
ExprPtr CallRowFunction(const Scope& scope, const RowFunction& function, const ExprPtr& row);

}  // namespace dremlin::sql
