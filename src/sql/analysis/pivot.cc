// PIVOT, as aggregates with filters, and UNPIVOT, as an UNNEST.
#include "base/ascii.h"
#include "sql/analysis/coercion.h"
#include "sql/analysis/comparison_keys.h"
#include "sql/analysis/expression.h"
#include "sql/analysis/grouping.h"
#include "sql/analysis/query.h"
#include "types/value_text.h"

namespace dremlin::sql {
namespace {

std::string NumberName(Cell number) {
  std::string text;
  AppendPrintable(text, number);
  std::string name = text.starts_with('-') ? "minus_" : "";
  for (const char c : text) {
    if (c != '-') name += c == '.' ? "_point_" : std::string(1, c);
  }
  return name;
}

// Absent for a type whose values give no name.
std::optional<std::string> NameOf(Cell value) {
  if (value.is_null()) return "NULL";
  std::string text;
  switch (value.type().kind()) {
    case kInt64:
    case kNumeric:
    case kBigNumeric:
      return NumberName(value);
    case kBool:
      return value.As<bool>() ? "true" : "false";
    case kString:
      return std::string(value.As<std::string_view>());
    case kDate:
      AppendPrintable(text, value);
      std::ranges::replace(text, '-', '_');
      return text;
    case kStruct:
      for (size_t i = 0; i < value.size(); ++i) {
        const std::optional<std::string> part = NameOf(value[i]);
        if (!part) return std::nullopt;
        const std::string& field = value.type().fields()[i].name;
        text += (i == 0 ? "" : "_") + (field.empty() ? "" : field + '_') + *part;
      }
      return text;
    default:
      return std::nullopt;
  }
}

std::string PivotColumnName(const ast::Identifier& prefix, const ast::AliasedExpr& written,
                            const Typed& value) {
  std::optional<std::string> name;
  if (written.alias) {
    name = written.alias.name;
  } else if (value.expr->As<Value>() != nullptr && written.expr->As<ast::Parameter>() == nullptr) {
    name = NameOf(value.expr->As<Value>()->cell());
  }
  if (!name || name->empty()) {
    throw error::At(value.position,
                    "Generating an implicit alias for this PIVOT value is not supported; please "
                    "provide an explicit alias");
  }
  if (prefix) return prefix.name + '_' + *name;
  return IsDigit(name->front()) && !written.alias && !value.type().is(kString) ? '_' + *name
                                                                               : *name;
}

void RefuseValueTable(const Rows& input, Position position, std::string_view what) {
  if (input.names.row_value) throw error::At(position, "{} is not allowed on value tables", what);
}

// PIVOT groups by the columns that it does not use, so two names must not share one column.
Rows WithOwnColumns(const Scope& scope, const Rows& input) {
  const std::vector<RangeVariable>& ranges = input.names.ranges;
  if (ranges.size() > 1) return input;
  std::vector<plan::Computed> copies;
  Names names{.pseudocolumns = input.names.pseudocolumns};
  for (const NamedValue& column : input.names.columns) {
    copies.push_back({scope.columns().New(column.value->type), column.value});
    names.columns.push_back({column.name, plan::Ref(copies.back().column)});
  }
  return {plan::Extend(input.relation, std::move(copies)),
          names.Aliased(ranges.empty() ? "" : ranges[0].name)};
}

ExprPtr PivotCondition(const Scope& scope, const Typed& key, const Typed& value) {
  if (!IsConstant(scope, value.expr)) {
    throw error::At(value.position, "IN expression in PIVOT clause must be constant");
  }
  if (!CoercionCost(value, key.type())) {
    throw error::At(value.position, "PIVOT IN list item of type {} cannot be coerced to {}",
                    value.type(), key.type());
  }
  return CompareByKey(scope, plan::Operator::kNotDistinct, key.expr,
                      Coerce(scope, value, key.type()));
}

struct UnpivotGroup {
  Typed label;
  Exprs values;
};

UnpivotGroup AnalyzeUnpivotGroup(const Scope& scope, const Names& names,
                                 const ast::Unpivot::Group& group, size_t width) {
  const Position position = group.columns[0].position;
  if (group.columns.size() != width) {
    throw error::At(position,
                    "The number of new columns introduced as value columns must be the same as the "
                    "number of columns in the column groups of UNPIVOT IN clause");
  }
  UnpivotGroup result;
  std::string label;
  for (const ast::Identifier& name : group.columns) {
    if (!result.values.emplace_back(names.FindColumn(name))) {
      throw error::At(name.position, "Unrecognized name: {}", name.name);
    }
    label += (label.empty() ? "" : "_") + name.name;
  }
  result.label = group.label ? Analyze(scope, *group.label)
                             : Typed{plan::Constant(Value::String(label)), position};
  return result;
}

}  // namespace

Rows ApplyPivot(const Scope& scope, const Rows& original, const ast::Pivot& pivot) {
  RefuseValueTable(original, pivot.key->position, "PIVOT");
  const Rows input = WithOwnColumns(scope, original);
  Scope inner = scope.Inner(input.names, "PIVOT");
  Typed key = Analyze(inner, *pivot.key);
  if (!key.type().SupportsGrouping()) {
    throw error::At(key.position,
                    "Type {} cannot be used as a FOR expression because it is not groupable",
                    key.type());
  }
  plan::ColumnIds used = plan::FreeColumns(key.expr);
  plan::Projection once(scope.columns());
  key = {plan::Ref(once.Add(key.expr)), key.position};

  Aggregates aggregates;
  std::vector<NamedValue> pivoted;
  for (const ast::AliasedExpr& written : pivot.values) {
    const Typed value = Analyze(inner, *written.expr);
    const ExprPtr condition = PivotCondition(scope, key, value);
    aggregates.input_rule = [&](const plan::ColumnIds& columns, Position) {
      used.insert(columns.begin(), columns.end());
      return Aggregates::Input{condition};
    };
    Scope aggregating = inner;
    aggregating.aggregates = &aggregates;
    for (const auto& [call, prefix] : pivot.aggregates) {
      if (call->As<ast::Call>() != nullptr && !call->As<ast::Call>()->group_by.empty()) {
        throw error::At(call->position, "Multi-level aggregation is not supported in PIVOT");
      }
      const ExprPtr result = Analyze(aggregating, *call).expr;
      if (call->As<ast::Call>() == nullptr ||
          !plan::Includes(aggregates.Columns(), plan::FreeColumns(result)) ||
          plan::FreeColumns(result).empty()) {
        throw error::At(call->position, "PIVOT expression must be an aggregate function call");
      }
      if (!prefix && pivot.aggregates.size() > 1) {
        throw error::At(call->position,
                        "PIVOT expressions must specify an alias unless it is the only pivot "
                        "expression in the PIVOT clause");
      }
      pivoted.push_back({PivotColumnName(prefix, written, value), result});
    }
  }

  Grouping grouping(scope, once.Over(input.relation));
  Names names;
  for (const NamedValue& column : input.names.columns) {
    if (plan::Intersect(plan::FreeColumns(column.value), used)) continue;
    names.columns.push_back(
        {column.name, grouping.KeyValue(grouping.AddKey({column.value, key.position}))});
  }
  names.columns.insert(names.columns.end(), pivoted.begin(), pivoted.end());
  const plan::Query query = Materialize(scope, grouping.Build(aggregates), names.columns);
  return {query.relation, NamesLike(names, query.columns)};
}

Rows ApplyUnpivot(const Scope& scope, const Rows& input, const ast::Unpivot& unpivot) {
  RefuseValueTable(input, unpivot.name_column.position, "UNPIVOT");
  Names names{input.names.columns};
  Exprs elements;
  for (const ast::Unpivot::Group& written : unpivot.groups) {
    UnpivotGroup group =
        AnalyzeUnpivotGroup(scope, input.names, written, unpivot.value_columns.size());
    for (const ast::Identifier& name : written.columns) {
      std::erase_if(names.columns,
                    [&](auto& column) { return EqualsIgnoreCase(column.name, name.name); });
    }
    group.values.push_back(group.label.expr);
    elements.push_back(plan::StructOf(group.values));
    if (!elements.back()->type.IsEquivalentTo(elements[0]->type)) {
      throw error::At(
          written.columns[0].position,
          "The datatype of column does not match with other datatypes in the IN clause. "
          "Expected {}, Found {}",
          elements[0]->type, elements.back()->type);
    }
  }
  const plan::Column element = scope.columns().New(elements[0]->type);
  Exprs present;
  for (const ast::Identifier& name : unpivot.value_columns) {
    names.columns.push_back({name.name, plan::Field(plan::Ref(element), present.size())});
    present.push_back(plan::IsNotNull(names.columns.back().value));
  }
  names.columns.push_back(
      {unpivot.name_column.name, plan::Field(plan::Ref(element), present.size())});
  const RelationPtr relation =
      plan::Over({input.relation}, plan::Unnest{plan::ArrayOf(element.type, elements), element});
  return {unpivot.include_nulls ? relation : plan::Where(relation, plan::Or(present)),
          std::move(names)};
}

}  // namespace dremlin::sql
