// Which columns of which tables go into each column of a query.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "sql/syntax/query_tree.h"
#include "warehouse/context.h"

namespace dremlin::pipeline {

struct SourceColumn {
  TableName table;
  std::string column;
  auto operator<=>(const SourceColumn&) const = default;
};

using SourceColumns = std::set<SourceColumn>;

// A view counts as a table. Only what a value is computed from counts, not what chooses its row.
std::vector<SourceColumns> ColumnLineage(const warehouse::Context& context,
                                         const sql::ast::Query& query);

}  // namespace dremlin::pipeline
