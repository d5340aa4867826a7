// Joins, with ON or USING.
#include "base/ascii.h"
#include "sql/analysis/coercion.h"
#include "sql/analysis/comparison_keys.h"
#include "sql/analysis/expression.h"
#include "sql/analysis/query.h"

namespace dremlin::sql {
namespace {

using plan::JoinKind;

// Takes the column out of what `*` stands for. It is still there under its table's alias.
Typed TakeUsingColumn(Names& names, const ast::Identifier& name, std::string_view side) {
  const std::vector<size_t> found = IndexesOf(names.columns, name.name);
  if (found.size() == 1) {
    const ExprPtr value = names.columns[found[0]].value;
    names.columns.erase(names.columns.begin() + found[0]);
    // The alias of an array's elements is both a column and a table.
    std::erase_if(names.ranges, [&](const RangeVariable& range) {
      return EqualsIgnoreCase(range.name, name.name) && range.names->row_value;
    });
    return {value, name.position};
  }
  throw error::At(name.position, "Column {} in USING clause {} on {} side of join", name.name,
                  found.empty() ? "not found" : "is ambiguous", side);
}

Rows JoinUsing(const Scope& scope, Rows left, Rows right, const ast::Join& join) {
  const JoinKind kind = KindOf(join.kind);
  Exprs equalities;
  Names names;
  plan::Projection merged(scope.columns());
  for (const ast::Identifier& name : join.using_columns) {
    const std::vector<Typed> sides{TakeUsingColumn(left.names, name, "left"),
                                   TakeUsingColumn(right.names, name, "right")};
    const std::optional<Type> type = Supertype(sides);
    if (!type || !type->SupportsEquality()) {
      throw error::At(name.position,
                      "Column '{}' in USING has incompatible types that cannot be directly "
                      "compared: {} and {}",
                      name.name, sides[0].type(), sides[1].type());
    }
    const Exprs values{Coerce(scope, sides[0], *type), Coerce(scope, sides[1], *type)};
    equalities.push_back(CompareByKey(scope, plan::Operator::kEqual, values[0], values[1]));
    const ExprPtr value = kind == JoinKind::kFull ? plan::Coalesce(values)
                                                  : sides[kind == JoinKind::kRight ? 1 : 0].expr;
    names.columns.push_back({name.name, plan::Ref(merged.Add(value))});
  }
  names.Append(left.names, join.right->position);
  names.Append(right.names, join.right->position);
  return {merged.Over(
              plan::Over({left.relation, right.relation}, plan::Join{kind, plan::And(equalities)})),
          std::move(names)};
}

}  // namespace

JoinKind KindOf(ast::JoinKind kind) {
  if (kind == ast::JoinKind::kLeft) return JoinKind::kLeft;
  if (kind == ast::JoinKind::kRight) return JoinKind::kRight;
  return kind == ast::JoinKind::kFull ? JoinKind::kFull : JoinKind::kInner;
}

Rows AnalyzeJoin(const Scope& scope, Rows left, const ast::Join& join) {
  const JoinKind kind = KindOf(join.kind);
  const Position position = join.right->position;
  // Only an array may refer to the left side.
  const Scope lateral = scope.Inner(left.names, "FROM clause");
  const bool is_array = IsArrayScan(lateral, *join.right);
  Rows right = AnalyzeFrom(is_array ? lateral : scope, *join.right);
  if (is_array && (kind == JoinKind::kRight || kind == JoinKind::kFull) &&
      plan::Intersect(plan::FreeColumns(right.relation), plan::OutputColumns(left.relation))) {
    throw error::At(position, "Array scan is not allowed with {} JOIN",
                    kind == JoinKind::kRight ? "RIGHT" : "FULL");
  }
  if (!join.using_columns.empty()) return JoinUsing(scope, std::move(left), std::move(right), join);

  const bool is_cross = join.kind == ast::JoinKind::kCross || join.kind == ast::JoinKind::kComma;
  if (!join.on && !is_cross &&
      !(is_array && (kind == JoinKind::kInner || kind == JoinKind::kLeft))) {
    constexpr std::array kNames = {"INNER", "LEFT", "RIGHT", "FULL"};
    throw error::At(position, "{} JOIN must have an immediately following ON or USING clause",
                    kNames[static_cast<size_t>(kind)]);
  }
  Names names = std::move(left.names);
  names.Append(right.names, position);
  const ExprPtr condition =
      join.on ? AnalyzeCondition(scope.Inner(names, "JOIN ON clause"), *join.on) : plan::Bool(true);
  return {plan::Over({left.relation, right.relation}, plan::Join{kind, condition}),
          std::move(names)};
}

}  // namespace dremlin::sql
