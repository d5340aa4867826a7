// Subqueries in expressions, and the operators that take a subquery, an array or a list.
#include "sql/analysis/coercion.h"
#include "sql/analysis/comparison_keys.h"
#include "sql/analysis/expression.h"
#include "sql/analysis/query.h"

namespace dremlin::sql {
namespace {

ExprPtr OnlyOutput(const Rows& rows, Position position, std::string_view complaint) {
  const std::vector<NamedValue> outputs = rows.names.Outputs();
  if (outputs.size() != 1) throw error::At(position, "{}", complaint);
  return outputs[0].value;
}

ExprPtr SubqueryOf(const Scope& scope, plan::Subquery::Kind kind, const Type& type,
                   const RelationPtr& input, const ExprPtr& value, Exprs operands = {}) {
  plan::Projection projection(scope.columns());
  const plan::Column column = projection.Add(value);
  return plan::Make(type, plan::Subquery{kind, projection.Over(input), column},
                    std::move(operands));
}

ExprPtr InSubquery(const Scope& scope, const Typed& value, const ast::Query& query) {
  const Rows rows = AnalyzeRows(scope, query);
  OnlyOutput(rows, query.position, "Subquery of type IN must have only one output column");
  const std::vector<Typed> sides{value, rows.names.Outputs()[0].AsTyped(query.position)};
  const std::optional<Type> type = Supertype(sides);
  if (!type || !type->SupportsEquality()) {
    throw error::At(value.position, "Cannot execute IN subquery with uncomparable types {} and {}",
                    sides[0].type(), sides[1].type());
  }
  return SubqueryOf(scope, plan::Subquery::kIn, kBool, rows.relation,
                    KeyOf(scope, Coerce(scope, sides[1], *type)),
                    {KeyOf(scope, Coerce(scope, value, *type))});
}

ExprPtr LikeArray(const Scope& scope, const ast::QuantifiedLike& like, const Typed& value,
                  const std::function<ExprPtr(const Typed&)>& test) {
  Typed patterns = Analyze(scope, *like.candidates.array);
  if (patterns.is_untyped() || patterns.origin == Origin::kConstructor) {
    const Type wanted = Type::ArrayOf(value.type().is(kBytes) ? kBytes : kString);
    if (!patterns.type().IsEquivalentTo(wanted) && CoercionCost(patterns, wanted)) {
      patterns.expr = Coerce(scope, patterns, wanted);
    }
  }
  if (!patterns.type().is(kArray)) {
    throw error::At(patterns.position, "Values referenced in UNNEST must be arrays");
  }
  const ExprPtr results = plan::Transform(scope.columns(), patterns.expr, [&](const ExprPtr& one) {
    return test({one, patterns.position});
  });
  const ExprPtr found = plan::Builtin("$IN_ARRAY", {plan::Bool(!like.all), results});
  return like.all ? plan::Not(found) : found;
}

}  // namespace

Typed AnalyzeSubquery(const Scope& scope, const ast::Subquery& subquery, Position position) {
  const Rows rows = AnalyzeRows(scope, *subquery.query);
  if (subquery.kind == ast::Subquery::kExists) {
    return {plan::Make(kBool, plan::Subquery{plan::Subquery::kExists, rows.relation}, {}),
            position};
  }
  const bool is_array = subquery.kind == ast::Subquery::kArray;
  const ExprPtr value =
      OnlyOutput(rows, position,
                 fmt::format("{} subquery cannot have more than one column unless using SELECT AS "
                             "STRUCT to build STRUCT values",
                             is_array ? "ARRAY" : "Scalar"));
  if (is_array && value->type.is(kArray)) {
    throw error::At(position,
                    "Cannot use array subquery with column of type {} because nested arrays are "
                    "not supported",
                    value->type);
  }
  return {SubqueryOf(scope, is_array ? plan::Subquery::kArray : plan::Subquery::kScalar,
                     is_array ? Type::ArrayOf(value->type) : value->type, rows.relation, value),
          position};
}

Typed AnalyzeIn(const Scope& scope, const ast::In& in, Position position) {
  std::vector<Typed> operands{Analyze(scope, *in.value)};
  const ast::Candidates& candidates = in.candidates;
  if (candidates.query) return {InSubquery(scope, operands[0], *candidates.query), position};
  if (candidates.array) operands.push_back(Analyze(scope, *candidates.array));
  for (const ast::ExprPtr& item : candidates.list) operands.push_back(Analyze(scope, *item));
  return CallBuiltin(scope, candidates.array ? "$IN_ARRAY" : "$IN", std::move(operands), position);
}

Typed AnalyzeQuantifiedLike(const Scope& scope, const ast::QuantifiedLike& like,
                            Position position) {
  if (like.candidates.query) {
    throw error::At(position, "LIKE ANY, SOME and ALL do not support a subquery");
  }
  Typed value = Analyze(scope, *like.value);
  std::vector<Typed> all{value};
  for (const ast::ExprPtr& item : like.candidates.list) all.push_back(Analyze(scope, *item));
  // A collation on any one pattern holds for all of them.
  if (const auto type = Supertype(all); type && type->HasCollation()) {
    value = {Coerce(scope, value, *type), value.position};
  }
  const auto build = [&](const ExprPtr& bound) {
    const auto test = [&](const Typed& pattern) {
      const Typed subject = value.is_untyped() ? value : Typed{bound, value.position};
      const ExprPtr matches = CallBuiltin(scope, "$LIKE", {subject, pattern}, position).expr;
      return like.negated ? plan::Not(matches) : matches;
    };
    if (like.candidates.array) return LikeArray(scope, like, value, test);
    Exprs tests;
    std::ranges::transform(all | std::views::drop(1), std::back_inserter(tests), test);
    return like.all ? plan::And(tests) : plan::Or(tests);
  };
  return {plan::Bind(scope.columns(), value.expr, build), position};
}

}  // namespace dremlin::sql
