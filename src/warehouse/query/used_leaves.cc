#include "warehouse/query/used_leaves.h"

#include "catalog/column_values.h"
#include "sql/plan/traversal.h"

namespace dremlin::warehouse {

namespace plan = sql::plan;

UsedLeaves::UsedLeaves(const plan::Query& query) {
  for (const plan::Column& column : query.columns) Use(column);
  Walk(*query.relation);
  PassUsesToOrigins();
}

std::vector<size_t> UsedLeaves::Of(const plan::Column& column) const {
  std::vector<size_t> leaves;
  for (auto use = used_.lower_bound({column.id, 0}); use != used_.end() && use->first == column.id;
       ++use) {
    leaves.push_back(use->second);
  }
  if (leaves.empty()) leaves.push_back(0);
  return leaves;
}

void UsedLeaves::Walk(const plan::Relation& relation) {
  if (const auto* project = relation.As<plan::Project>()) {
    for (const auto& [column, value] : project->columns) Alias(column, Trace(*value));
  } else if (const auto* unnest = relation.As<plan::Unnest>()) {
    Alias(unnest->element, Trace(*unnest->array));
  } else if (const auto* all = relation.As<plan::UnionAll>()) {
    for (const std::vector<plan::Column>& input : all->input_columns) {
      for (size_t i = 0; i < input.size(); ++i) Alias(all->columns[i], Place{input[i].id, 0});
    }
  } else if (const auto* with = relation.As<plan::With>()) {
    for (const plan::With::Entry& entry : with->entries) named_queries_[entry.id] = &entry;
  } else if (const auto* scan = relation.As<plan::NamedQueryScan>()) {
    for (const auto& [column, index] : scan->outputs) {
      Alias(column, Place{named_queries_.at(scan->id)->columns[index].id, 0});
    }
  } else {
    plan::ForEachExpr(relation, [&](const plan::ExprPtr& expression) { Use(*expression); });
  }
  for (const plan::RelationPtr& input : relation.inputs) Walk(*input);
}

std::optional<UsedLeaves::Place> UsedLeaves::Trace(const plan::Expr& expression) {
  const std::vector<plan::ExprPtr>& operands = expression.operands;
  if (const auto* column = expression.As<plan::Column>()) return Place{column->id, 0};
  if (const auto* get = expression.As<plan::GetField>()) {
    std::optional<Place> place = Trace(*operands[0]);
    for (size_t i = 0; place && i < get->index; ++i) {
      place->first += LeafCount(operands[0]->type.fields()[i].type);
    }
    return place;
  }
  if (const auto* let = expression.As<plan::Let>()) {
    Alias(let->column, Trace(*operands[0]));
    return Trace(*operands[1]);
  }
  if (const auto* each = expression.As<plan::ForEach>()) {
    const std::optional<Place> array = Trace(*operands[0]);
    Alias(each->element, array);
    if (each->kind == plan::ForEach::kTransform) return Trace(*operands[1]);
    Use(*operands[1]);
    return array;
  }
  if (const auto* subquery = expression.As<plan::Subquery>()) {
    if (subquery->kind != plan::Subquery::kExists) Use(subquery->column);
    Walk(*subquery->relation);
  }
  for (const plan::ExprPtr& operand : operands) Use(*operand);
  return std::nullopt;
}

void UsedLeaves::Alias(const plan::Column& column, std::optional<Place> origin) {
  if (origin) origins_.emplace(column.id, *origin);
}

void UsedLeaves::Use(const plan::Expr& expression) {
  if (const std::optional<Place> place = Trace(expression)) Use(*place, expression.type);
}

void UsedLeaves::Use(Place place, const Type& type) {
  for (size_t left = LeafCount(type); left > 0; --left) used_.emplace(place.column, place.first++);
}

void UsedLeaves::PassUsesToOrigins() {
  std::vector<std::pair<int, size_t>> waiting(used_.begin(), used_.end());
  while (!waiting.empty()) {
    const auto [column, leaf] = waiting.back();
    waiting.pop_back();
    for (auto [origin, end] = origins_.equal_range(column); origin != end; ++origin) {
      const std::pair use{origin->second.column, origin->second.first + leaf};
      if (used_.insert(use).second) waiting.push_back(use);
    }
  }
}

}  // namespace dremlin::warehouse
