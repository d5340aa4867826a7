// Turns conditions on rows into one on the bounds of a group of rows.
#pragma once

#include <span>

#include "sql/plan/expression.h"

namespace dremlin::warehouse {

// In the new condition, `column` holds the least value of the group.
struct BoundedColumn {
  sql::plan::Column column;
  sql::plan::Column greatest;  // The same column if all rows of a group have one value.
};

// It holds for every group with a row that meets all the conditions, and perhaps for others. A
// group has no NULL or nothing else. Null if the conditions tell nothing about the columns.
sql::plan::ExprPtr BoundsCondition(std::span<const sql::plan::ExprPtr> conditions,
                                   std::span<const BoundedColumn> columns);

}  // namespace dremlin::warehouse
