#include "sql/legacy/expression.h"

#include "base/overloaded.h"
#include "sql/analysis/expression.h"
#include "sql/legacy/functions.h"
#include "sql/legacy/query.h"
#include "sql/legacy/repetition.h"

namespace dremlin::sql::legacy {
namespace {

void CountCopy(Source& source, const ExprPtr& value) {
  constexpr size_t kMaxCopiedNodes = 50'000;
  if (plan::IsTrivial(value)) return;
  plan::Visit(value, [&](const plan::Expr&) {
    if (++source.copied_nodes <= kMaxCopiedNodes) return;
    throw error::ResourcesExceeded("The query's expressions over repeated fields are too complex");
  });
}

ExprPtr AnalyzeName(const Place& place, const Name& name) {
  if (place.outputs != nullptr) {
    if (const Leaf* output = FindLeaf(*place.outputs, name).leaf) {
      CountCopy(place.source, output->value);
      return output->value;
    }
  }
  if (place.sees_only_outputs) {
    throw error::At(name.position, "Field '{}' not found; the {} sees only the SELECT list",
                    name.name, place.clause);
  }
  return ReadLeaf(place, *GetLeaf(place.input.leaves, name).leaf, name.position);
}

// The NULLs of the subquery are ignored, so that NOT IN can be true.
ExprPtr AnalyzeSemiJoin(const Place& place, const Call& call, Position position) {
  const Typed value = AnalyzeExpr(place, call.arguments[0]);
  const Records rows = AnalyzeSelect(place.source, *call.subquery, Output::kFlat);
  if (rows.leaves.size() != 1) {
    throw error::At(call.subquery->position, "The subquery of IN must select exactly one field");
  }
  const ExprPtr& candidate = rows.leaves[0].value;
  if (value.type() != candidate->type) {
    throw error::At(position,
                    "Cannot compare {} with a subquery of type {}; the types must be equal",
                    TypeName(value.type()), TypeName(candidate->type));
  }
  const Form form{place, {value.expr, candidate}, position};
  plan::Projection projection(place.scope().columns());
  const plan::Column column = projection.Add(form.Folded(1));
  const RelationPtr candidates =
      projection.Over(plan::Where(rows.relation, plan::IsNotNull(candidate)));
  return plan::Make(kBool, plan::Subquery{plan::Subquery::kIn, candidates, column},
                    {form.Folded(0)});
}

Typed AnalyzeFunction(const Place& place, const Call& call, Position position) {
  if (call.subquery) return {AnalyzeSemiJoin(place, call, position), position};
  if ((call.is_star || call.distinct) && call.function != "COUNT") {
    throw error::At(position, "Function {} does not take {}", call.function,
                    call.is_star ? "*" : "DISTINCT");
  }
  if (call.over) {
    if (std::optional<Typed> result = AnalyzeWindowed(place, call, position)) return *result;
    throw error::At(position, "Function {} cannot be used with OVER", call.function);
  }
  if (std::optional<Typed> result = AnalyzeAggregate(place, call, position)) return *result;
  if (std::optional<Typed> result = AnalyzeWindowed(place, call, position)) return *result;
  const ScalarFunction* function = FindScalarFunction(call.function);
  if (function == nullptr && call.function.starts_with("CAST AS")) {
    throw error::At(position,
                    "Legacy SQL cannot {}; its types are INTEGER, FLOAT, BOOLEAN, STRING and so on",
                    call.function);
  }
  if (function == nullptr) throw error::At(position, "Unrecognized function {}", call.function);
  if (call.within) {
    throw error::At(position, "WITHIN must follow an aggregate function, not {}", call.function);
  }
  const Form form{place, AnalyzeOperands(place, call, function->parameters, position), position};
  return {Repeat(place, call.function, function->build(form)), position};
}

}  // namespace

Pending::Pending(const Scope& scope)
    : input_order(scope.columns().New(kInt64)), windows(std::vector<ast::NamedWindow>{}) {}

Typed AnalyzeExpr(const Place& place, const Expr& expr) {
  const Position at = expr.position;
  return Match(
      expr.node, [&](const ast::Literal& literal) { return AnalyzeLiteral(literal, at); },
      [&](const Name& name) { return Typed{AnalyzeName(place, name), at}; },
      [&](const Call& call) { return AnalyzeFunction(place, call, at); });
}

ExprPtr AnalyzeTest(const Place& place, const Expr& condition) {
  const Typed value = AnalyzeExpr(place, condition);
  if (Coerces(value, kBool)) return Cast(place.scope(), value, kBool);
  throw error::At(condition.position, "The {} must be BOOLEAN, but is {}", place.clause,
                  TypeName(value.type()));
}

ExprPtr ReadLeaf(const Place& place, const Leaf& leaf, Position position) {
  if (leaf.value->type.kind() > kTimestamp) {
    throw error::At(position, "Field '{}' has type {}, which legacy SQL cannot read", leaf.name,
                    TypeName(leaf.value->type));
  }
  CountCopy(place.source, leaf.value);
  if (!place.in_aggregate) {
    const Chain chain = ChainOf(place.input, {leaf.value});
    NoteMention(place.scope(), chain.empty() ? leaf.value : place.input.repeated.at(chain[0]).array,
                "field " + leaf.name, position);
    if (!chain.empty()) NoteMention(place.scope(), leaf.value, "field " + leaf.name, position);
  }
  return leaf.value;
}

ExprPtr Repeat(const Place& place, std::string_view name, const ExprPtr& value) {
  if (!value->type.is(kArray)) return value;
  const RepeatedField& field = AddRepeated(place.scope(), place.input, std::string(name), value);
  if (place.made_fields != nullptr) place.made_fields->push_back(field.element.id);
  return plan::Ref(field.element);
}

}  // namespace dremlin::sql::legacy
