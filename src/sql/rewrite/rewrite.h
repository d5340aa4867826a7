// Turns an analyzed plan into a plain one, in which an engine meets no ARRAY subquery, no scalar
// subquery of many rows, no subquery in an outer join's condition and no unused column.
#pragma once

#include "sql/plan/relation.h"

namespace dremlin::sql {

// The rewrites that change only speed. Tests turn them off one by one.
struct Optimizations {
  bool inline_named_queries = true;
  bool array_operations = true;
  bool constant_unions = true;
  bool prune_columns = true;
};

plan::Query Rewrite(plan::Query query, plan::ColumnFactory& columns,
                    Optimizations optimizations = {});

}  // namespace dremlin::sql
