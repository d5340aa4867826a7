#include "sql/rewrite/grouping_sets.h"

#include "sql/plan/build.h"
#include "sql/plan/properties.h"

namespace dremlin::sql {

plan::RelationPtr UnionOfGroupingSets(const plan::Aggregate& aggregate,
                                      const plan::RelationPtr& input) {
  std::vector<plan::Column> columns;
  plan::ForEachOutput(plan::Relation{aggregate}, [&](auto& column) { columns.push_back(column); });
  std::vector<plan::RelationPtr> sets;
  for (const std::vector<size_t>& set : aggregate.grouping_sets) {
    const auto has = [&](size_t key) { return std::ranges::count(set, key) > 0; };
    plan::Aggregate grouped{.aggregates = aggregate.aggregates};
    std::vector<plan::Computed> constants;
    for (size_t key = 0; key < aggregate.keys.size(); ++key) {
      const plan::Column& column = aggregate.keys[key].column;
      has(key) ? grouped.keys.push_back(aggregate.keys[key])
               : constants.push_back({column, plan::Null(column.type)});
    }
    for (const auto& [column, key] : aggregate.groupings) {
      constants.push_back({column, plan::Int64(has(key) ? 0 : 1)});
    }
    sets.push_back(plan::Extend(plan::Over({input}, std::move(grouped)), std::move(constants)));
  }
  return plan::Over(sets, plan::UnionAll{columns, std::vector(sets.size(), columns)});
}

}  // namespace dremlin::sql
