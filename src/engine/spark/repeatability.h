// Spark computes a subquery anew for each of its uses, so each use must come to the same rows.
#pragma once

#include "sql/plan/relation.h"

namespace dremlin::spark {

// False if the rows may depend on the order in which Spark's tasks end, as those of a LIMIT do.
bool GivesSameRowsEachTime(const sql::plan::RelationPtr& relation);

}  // namespace dremlin::spark
