// Legacy SQL to the plans that GoogleSQL has.
#pragma once

#include "sql/analysis/analyze.h"
#include "sql/legacy/tree.h"

namespace dremlin::sql::legacy {

// A flattened result has a row for each repeated value, and a column a_b for each leaf a.b.
AnalyzedQuery AnalyzeQuery(const Environment& environment, const Statement& statement,
                           bool flatten);

}  // namespace dremlin::sql::legacy
