// UNION, INTERSECT and EXCEPT, all as a UnionAll and a grouping.
#include "base/ascii.h"
#include "sql/analysis/coercion.h"
#include "sql/analysis/expression.h"
#include "sql/analysis/grouping.h"
#include "sql/analysis/query.h"

namespace dremlin::sql {
namespace {

using ast::SetOperator;

bool Has(const SetInput& input, std::string_view name) {
  return !IndexesOf(input.rows.names.columns, name).empty();
}

bool Lists(const std::vector<std::string>& names, std::string_view name) {
  return std::ranges::any_of(names, [&](auto& other) { return EqualsIgnoreCase(other, name); });
}

std::vector<std::string> WrittenNames(const SetOperator& op, const std::vector<SetInput>& inputs) {
  std::vector<std::string> names;
  for (const ast::Identifier& name : op.columns) {
    if (Lists(names, name.name)) {
      throw error::At(name.position, "The column {} is listed more than once", name.name);
    }
    const auto has = [&](const SetInput& input) { return Has(input, name.name); };
    const bool is_present = op.matching == SetOperator::kFull   ? std::ranges::any_of(inputs, has)
                            : op.matching == SetOperator::kLeft ? has(inputs[0])
                                                                : std::ranges::all_of(inputs, has);
    if (!is_present) {
      throw error::At(name.position, "The identifier {} is missing from an input of {}", name.name,
                      op.ToString());
    }
    names.push_back(name.name);
  }
  return names;
}

std::vector<std::string> InferredNames(const SetOperator& op, const std::vector<SetInput>& inputs) {
  std::vector<std::string> names;
  for (const SetInput& input : inputs) {
    for (const NamedValue& column : input.rows.names.columns) {
      if (column.name.empty()) {
        throw error::At(input.position,
                        "Anonymous columns are not allowed in set operations with BY NAME or "
                        "CORRESPONDING");
      }
      if (IndexesOf(input.rows.names.columns, column.name).size() > 1) {
        throw error::At(input.position,
                        "Duplicate columns found when using BY NAME or CORRESPONDING: {}",
                        column.name);
      }
      const bool adds = &input == inputs.data() || op.matching == SetOperator::kFull;
      const bool is_kept =
          op.matching != SetOperator::kInner ||
          std::ranges::all_of(inputs, [&](auto& i) { return Has(i, column.name); });
      if (adds && is_kept && !Lists(names, column.name)) names.push_back(column.name);
    }
  }
  return names;
}

void AlignByName(const SetOperator& op, const std::vector<std::string>& names, SetInput& input) {
  const std::vector<NamedValue>& columns = input.rows.names.columns;
  std::vector<NamedValue> aligned;
  size_t matched = 0;
  for (const std::string& name : names) {
    const std::vector<size_t> found = IndexesOf(columns, name);
    if (found.size() > 1) throw error::At(input.position, "Column name {} is ambiguous", name);
    const Typed padding = AnalyzeLiteral({ast::Literal::kNull}, input.position);
    aligned.push_back(found.empty() ? NamedValue{name, padding.expr, padding} : columns[found[0]]);
    aligned.back().name = name;
    matched += found.size();
  }
  if (op.matching == SetOperator::kStrict &&
      (matched != names.size() || matched != columns.size())) {
    throw error::At(input.position,
                    "BY NAME and STRICT CORRESPONDING require all input queries to have identical "
                    "column names: [{}]",
                    fmt::join(names, ", "));
  }
  if (matched == 0 && op.matching != SetOperator::kFull && op.columns.empty()) {
    throw error::At(input.position, "Queries of {} do not have any columns in common",
                    op.ToString());
  }
  input.rows.names = {std::move(aligned)};
}

std::vector<Type> ColumnTypes(const SetOperator& op, const std::vector<SetInput>& inputs) {
  std::vector<std::vector<Typed>> columns(inputs[0].rows.names.Outputs().size());
  for (const SetInput& input : inputs) {
    const std::vector<NamedValue> outputs = input.rows.names.Outputs();
    for (size_t i = 0; i < columns.size(); ++i)
      columns[i].push_back(outputs[i].AsTyped(input.position));
  }
  std::vector<Type> types;
  for (const std::vector<Typed>& column : columns) {
    const std::optional<Type> type = Supertype(column);
    if (!type) {
      const auto name = [](const Typed& v) {
        return v.is_untyped() ? "NULL" : v.type().ToString();
      };
      throw error::At(inputs[1].position, "Column {} in {} has incompatible types: {}",
                      types.size() + 1, op.ToString(),
                      fmt::join(column | std::views::transform(name), ", "));
    }
    if (op.distinct && !type->SupportsGrouping()) {
      throw error::At(
          inputs[1].position,
          "Column {} in {} has type that does not support set operation comparisons: {}",
          types.size() + 1, op.ToString(), *type);
    }
    types.push_back(*type);
  }
  return types;
}

// Keeps the distinct rows that come from all inputs, or from the first alone.
Rows KeepByOrigin(const Scope& scope, const SetOperator& op, const RelationPtr& all,
                  std::vector<plan::Column> columns, const Names& shape) {
  const ExprPtr origin = plan::Ref(columns.back());
  columns.pop_back();
  Aggregates aggregates;
  Exprs conditions;
  for (size_t input = 0; input < all->inputs.size(); ++input) {
    const ExprPtr is_from = plan::Compare(plan::Operator::kEqual, origin, plan::Int64(input));
    const ExprPtr any =
        aggregates.Add(scope, plan::BuiltinAggregate("LOGICAL_OR", {is_from}), kBool);
    conditions.push_back(input == 0 || op.kind == SetOperator::kIntersect ? any : plan::Not(any));
  }
  Grouping grouping(scope, all);
  for (plan::Column& column : columns) {
    column = *grouping.KeyValue(grouping.AddKey({plan::Ref(column)}))->As<plan::Column>();
  }
  return {plan::Where(grouping.Build(aggregates), plan::And(conditions)),
          NamesLike(shape, columns)};
}

}  // namespace

void AlignColumns(const SetOperator& op, std::vector<SetInput>& inputs) {
  if (op.matching != SetOperator::kByPosition) {
    for (const SetInput& input : inputs) {
      if (!input.rows.names.row_value) continue;
      throw error::At(
          input.position,
          "Value table type not allowed in set operations with BY NAME or CORRESPONDING");
    }
    const auto names = op.columns.empty() ? InferredNames(op, inputs) : WrittenNames(op, inputs);
    for (SetInput& input : inputs) AlignByName(op, names, input);
  }
  const size_t count = inputs[0].rows.names.Outputs().size();
  for (const SetInput& input : inputs) {
    const size_t own = input.rows.names.Outputs().size();
    if (own == count) continue;
    throw error::At(input.position,
                    "Queries in {} have mismatched column count; query 1 has {} column{}, query {} "
                    "has {} column{}",
                    op.ToString(), count, count == 1 ? "" : "s", &input - inputs.data() + 1, own,
                    own == 1 ? "" : "s");
  }
}

Rows Combine(const Scope& scope, const SetOperator& op, std::vector<SetInput> inputs) {
  if (op.kind != SetOperator::kUnion && !op.distinct) {
    throw error::At(inputs[1].position, "{} is not supported", op.ToString());
  }
  AlignColumns(op, inputs);
  const std::vector<Type> types = ColumnTypes(op, inputs);
  plan::UnionAll all;
  for (const Type& type : types) all.columns.push_back(scope.columns().New(type));
  if (op.kind != SetOperator::kUnion) all.columns.push_back(scope.columns().New(kInt64));

  std::vector<RelationPtr> relations;
  for (const SetInput& input : inputs) {
    std::vector<NamedValue> values = input.rows.names.Outputs();
    for (size_t i = 0; i < types.size(); ++i) {
      const bool fits = values[i].value->type.IsEquivalentTo(types[i]);
      if (!fits) values[i].value = Coerce(scope, values[i].AsTyped(input.position), types[i]);
    }
    if (op.kind != SetOperator::kUnion) values.push_back({"", plan::Int64(relations.size())});
    plan::Query query = Materialize(scope, input.rows.relation, values);
    relations.push_back(query.relation);
    all.input_columns.push_back(std::move(query.columns));
  }
  const Names& shape = inputs[0].rows.names;
  const std::vector<plan::Column> columns = all.columns;
  const RelationPtr relation = plan::Over(std::move(relations), std::move(all));
  if (op.kind != SetOperator::kUnion) return KeepByOrigin(scope, op, relation, columns, shape);
  const Rows rows{relation, NamesLike(shape, columns)};
  return op.distinct ? Distinct(scope, rows, inputs[0].position) : rows;
}

}  // namespace dremlin::sql
