#include "sql/legacy/analyze.h"

#include "sql/analysis/query.h"
#include "sql/legacy/nesting.h"
#include "sql/legacy/query.h"

namespace dremlin::sql::legacy {

AnalyzedQuery AnalyzeQuery(const Environment& environment, const Statement& statement,
                           bool flatten) {
  return AnalyzeStatement(environment, [&](const Scope& scope) {
    scope.statement->settings.time_zone = "UTC";
    Source source{scope, statement};
    Records result =
        AnalyzeSelect(source, statement.query, flatten ? Output::kFlat : Output::kNested);
    if (flatten) {
      for (Leaf& leaf : result.leaves) leaf.name = FlatName(leaf.name);
    }
    return Rows{result.relation, {NestLeaves(scope, result, result.leaves)}};
  });
}

}  // namespace dremlin::sql::legacy
