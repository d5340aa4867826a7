// States the order of a relation's rows, which engines keep only where they are told to.
#pragma once

#include "sql/plan/build.h"

namespace dremlin::sql {

// The relation without its last Sort. Adds the keys that give its order: that of the Sort, or else
// that in which array elements and the inputs of a UNION ALL were written.
plan::RelationPtr WithOrder(const plan::RelationPtr& original, std::vector<plan::SortKey>& keys,
                            plan::ColumnFactory& columns);

// Sorts again where an engine would forget an earlier Sort: after a subquery, which it runs as a
// join, and before a Limit. Null if nothing needs it.
plan::RelationPtr KeepSorted(const plan::RelationPtr& relation, plan::ColumnFactory& columns);

}  // namespace dremlin::sql
