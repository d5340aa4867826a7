#include "sql/rewrite/row_order.h"

#include "sql/plan/properties.h"
#include "sql/plan/traversal.h"

namespace dremlin::sql {
namespace {

using namespace plan;

bool KeepsOrder(const Relation& relation) {
  return relation.As<Project>() || relation.As<Filter>() || relation.As<Limit>() ||
         relation.As<With>();
}

bool IsSorted(const Relation& relation) {
  return relation.As<Sort>() || (KeepsOrder(relation) && IsSorted(*relation.inputs.back()));
}

// A number that rises with the input's order, or null if that takes more than one.
ExprPtr PlaceIn(RelationPtr& input, ColumnFactory& columns) {
  std::vector<SortKey> keys;
  RelationPtr ordered = WithOrder(input, keys, columns);
  if (keys.size() != 1 || keys[0].descending || !keys[0].value->type.is(kInt64)) return nullptr;
  input = std::move(ordered);
  return keys[0].value;
}

// Each group stands where its first row stood.
void OrderGroups(Aggregate& aggregate, RelationPtr& input, std::vector<SortKey>& keys,
                 ColumnFactory& columns) {
  const ExprPtr place = aggregate.keys.empty() ? nullptr : PlaceIn(input, columns);
  if (!place) return;
  aggregate.aggregates.push_back({columns.New(kInt64), BuiltinAggregate("MIN", {place})});
  keys.push_back({Ref(aggregate.aggregates.back().column)});
}

void OrderInputs(UnionAll& all, std::vector<RelationPtr>& inputs, std::vector<SortKey>& keys,
                 ColumnFactory& columns) {
  for (size_t i = 0; i < inputs.size(); ++i) {
    const ExprPtr place = PlaceIn(inputs[i], columns);
    Projection added(columns);
    all.input_columns[i].push_back(added.Add(Int64(static_cast<int64_t>(i))));
    all.input_columns[i].push_back(added.Add(place ? place : Int64(0)));
    inputs[i] = added.Over(inputs[i]);
  }
  for (const Column& column : {columns.New(kInt64), columns.New(kInt64)}) {
    keys.push_back({Ref(all.columns.emplace_back(column))});
  }
}

void NumberRows(Values& values, std::vector<SortKey>& keys, ColumnFactory& columns) {
  int64_t number = 0;
  for (Exprs& row : values.rows) row.push_back(Int64(number++));
  keys.push_back({Ref(values.columns.emplace_back(columns.New(kInt64)))});
}

}  // namespace

RelationPtr WithOrder(const RelationPtr& original, std::vector<SortKey>& keys,
                      ColumnFactory& columns) {
  if (const auto* sort = original->As<Sort>()) {
    keys = sort->keys;
    return original->inputs[0];
  }
  Relation relation = *original;
  if (auto* aggregate = std::get_if<Aggregate>(&relation.node)) {
    OrderGroups(*aggregate, relation.inputs[0], keys, columns);
  } else if (auto* all = std::get_if<UnionAll>(&relation.node)) {
    OrderInputs(*all, relation.inputs, keys, columns);
  } else if (auto* values = std::get_if<Values>(&relation.node)) {
    if (values->rows.size() > 1) NumberRows(*values, keys, columns);
  } else if (KeepsOrder(relation) || relation.As<Unnest>() || relation.As<Window>()) {
    RelationPtr& input = relation.inputs.back();
    input = WithOrder(input, keys, columns);
    if (auto* unnest = std::get_if<Unnest>(&relation.node)) {
      if (!unnest->offset) unnest->offset = columns.New(kInt64);
      if (!keys.empty() || HasAtMostOneRow(*input)) keys.push_back({Ref(*unnest->offset)});
    }
    if (relation.As<Limit>() != nullptr && !keys.empty()) input = Over({input}, Sort{keys});
  }
  return std::make_shared<const Relation>(std::move(relation));
}

RelationPtr KeepSorted(const RelationPtr& relation, ColumnFactory& columns) {
  if (!KeepsOrder(*relation)) return nullptr;
  const bool is_limit = relation->As<Limit>() != nullptr;
  bool forgets = is_limit && relation->inputs[0]->As<Sort>() == nullptr;
  ForEachExpr(*relation, [&](const ExprPtr& expr) { forgets = forgets || HasSubquery(expr); });
  if (!forgets || !IsSorted(*relation)) return nullptr;
  std::vector<SortKey> keys;
  const RelationPtr ordered = WithOrder(relation, keys, columns);
  return is_limit ? ordered : Over({ordered}, Sort{std::move(keys)});
}

}  // namespace dremlin::sql
