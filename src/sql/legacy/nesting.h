// Columns of ARRAY and STRUCT types to leaves, and back.
#pragma once

#include "sql/legacy/records.h"

namespace dremlin::sql::legacy {

Records OpenColumns(const Scope& scope, const Rows& rows);

// The leaves as columns: those whose names start alike form a STRUCT, and what is repeated an
// ARRAY.
std::vector<NamedValue> NestLeaves(const Scope& scope, const Records& records,
                                   const std::vector<Leaf>& leaves);

// Flattens each repeated field that several columns would share, since separate arrays would not
// keep its values together.
void FlattenSharedFields(Records& records);

}  // namespace dremlin::sql::legacy
