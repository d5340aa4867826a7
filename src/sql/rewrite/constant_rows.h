// Rows that are known without an engine.
#pragma once

#include "sql/plan/relation.h"

namespace dremlin::sql {

// Null unless folding alone gives every value.
std::shared_ptr<const RowSource> KnownRows(const plan::Query& query);

}  // namespace dremlin::sql
