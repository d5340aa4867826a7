#include "engine/duckdb/first_rows.h"

#include "sql/plan/build.h"
#include "sql/plan/traversal.h"

namespace dremlin::engine {
namespace {

using namespace sql::plan;
using sql::plan::Column;

// The column n, if the condition is n = 1, 1 = n, n <= 1 or n < 2.
const Column* KeptAtOne(const Expr& condition) {
  const auto is = [&](size_t operand, int64_t number) {
    const Value* value = condition.operands[operand]->As<Value>();
    return value != nullptr && value->type().is(kInt64) && !value->is_null() &&
           value->As<int64_t>() == number;
  };
  const bool is_equality = condition.Is(Operator::kEqual);
  if (is_equality && is(0, 1)) return condition.operands[1]->As<Column>();
  const bool keeps_first = is_equality || condition.Is(Operator::kLessOrEqual)
                               ? is(1, 1)
                               : condition.Is(Operator::kLess) && is(1, 2);
  return keeps_first ? condition.operands[0]->As<Column>() : nullptr;
}

void CollectUses(const RelationPtr& relation, const RelationPtr& left_out, ColumnIds& used) {
  if (relation == left_out) return;
  const auto use_all = [&](const std::vector<Column>& columns) {
    for (const Column& column : columns) used.insert(column.id);
  };
  ForEachExpr(*relation, [&](const ExprPtr& expr) { used.merge(FreeColumns(expr)); });
  if (const auto* all = relation->As<UnionAll>())
    std::ranges::for_each(all->input_columns, use_all);
  if (const auto* with = relation->As<With>()) {
    for (const With::Entry& entry : with->entries) use_all(entry.columns);
  }
  for (const RelationPtr& input : relation->inputs) CollectUses(input, left_out, used);
}

// The engine cannot spill what an aggregate holds, as it can a window's rows.
bool IsSmall(const Type& type) { return ChildTypes(type).empty() && !HasStringSlots(type.kind()); }

class FirstRows {
 public:
  FirstRows(const Query& query, const std::function<Column(const Type&)>& new_column)
      : query_(query), new_column_(new_column) {}

  // No row of the relation matters in which one of `ones` is greater than 1.
  RelationPtr Rewrite(const RelationPtr& relation, ColumnIds ones) const {
    if (const auto* filter = relation->As<Filter>()) {
      for (const ExprPtr& part : Conjuncts(filter->condition)) {
        if (const Column* column = KeptAtOne(*part)) ones.insert(column->id);
      }
    } else if (const auto* project = relation->As<Project>()) {
      for (const auto& [column, value] : project->columns) {
        const auto* original = value->As<Column>();
        if (original != nullptr && ones.contains(column.id)) ones.insert(original->id);
      }
    } else {
      if (RelationPtr grouped = AsAggregate(relation, ones)) return grouped;
      ones.clear();
    }
    std::vector<RelationPtr> inputs;
    for (const RelationPtr& input : relation->inputs) inputs.push_back(Rewrite(input, ones));
    return inputs == relation->inputs ? relation : Over(std::move(inputs), relation->node);
  }

 private:
  // The columns of the window's input that the rest of the query uses.
  std::vector<Column> PassedOn(const RelationPtr& window) const {
    ColumnIds used;
    for (const Column& column : query_.columns) used.insert(column.id);
    CollectUses(query_.relation, window, used);
    std::vector<Column> columns;
    ForEachOutput(*window->inputs[0], [&](const Column& column) {
      if (used.contains(column.id)) columns.push_back(column);
    });
    return columns;
  }

  RelationPtr AsAggregate(const RelationPtr& relation, const ColumnIds& ones) const {
    const auto* window = relation->As<Window>();
    if (window == nullptr || window->functions.size() != 1) return nullptr;
    const Window::Output& number = window->functions[0];
    if (!ones.contains(number.column.id) || number.partition_by.empty() ||
        number.call.signature->function->name() != "ROW_NUMBER") {
      return nullptr;
    }
    Aggregate aggregate;
    for (const ExprPtr& key : number.partition_by) {
      aggregate.keys.push_back({new_column_(key->type), key});
    }
    std::vector<Computed> restored = {{number.column, Int64(1)}};
    Exprs carried;
    for (const Column& column : PassedOn(relation)) {
      const auto key = std::ranges::find_if(
          aggregate.keys, [&](const Computed& key) { return AreSame(key.value, Ref(column)); });
      // Equal values of other types may differ, as 0.0 and -0.0 do.
      if (key != aggregate.keys.end() && (column.type.is(kInt64) || column.type.is(kString))) {
        restored.push_back({column, Ref(key->column)});
      } else if (IsSmall(column.type)) {
        carried.push_back(Ref(column));
      } else {
        return nullptr;
      }
    }
    if (!carried.empty()) {
      const bool is_packed = carried.size() > 1;
      AggregateCall first =
          BuiltinAggregate("$FIRST", {is_packed ? StructOf(carried) : carried[0]});
      first.order_by = number.order_by;
      const Column row = new_column_(first.arguments[0]->type);
      aggregate.aggregates.push_back({row, std::move(first)});
      for (size_t i = 0; i < carried.size(); ++i) {
        restored.push_back({*carried[i]->As<Column>(), is_packed ? Field(Ref(row), i) : Ref(row)});
      }
    }
    return Extend(Over({Rewrite(relation->inputs[0], {})}, std::move(aggregate)),
                  std::move(restored));
  }

  const Query& query_;
  const std::function<Column(const Type&)>& new_column_;
};

}  // namespace

RelationPtr PickFirstRows(const Query& query,
                          const std::function<Column(const Type&)>& new_column) {
  return FirstRows(query, new_column).Rewrite(query.relation, {});
}

}  // namespace dremlin::engine
