// For an engine whose own GROUPING SETS lose the total of no rows.
#pragma once

#include "sql/plan/relation.h"

namespace dremlin::sql {

// A UNION ALL of one aggregate for each set. Each reads the input anew.
plan::RelationPtr UnionOfGroupingSets(const plan::Aggregate& aggregate,
                                      const plan::RelationPtr& input);

}  // namespace dremlin::sql
