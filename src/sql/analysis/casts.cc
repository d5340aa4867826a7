#include "sql/analysis/casts.h"

#include "functions/library.h"
#include "sql/analysis/analyze.h"
#include "sql/analysis/coercion.h"
#include "sql/analysis/expression.h"
#include "sql/analysis/signatures.h"

namespace dremlin::sql {
namespace {

using functions::Signature;

const Signature* FindCast(std::string_view function, const Type& from, const Type& to) {
  for (const Signature& signature : functions::Library::Builtin().Find(function)->signatures()) {
    if (signature.result.type.IsEquivalentTo(to) &&
        signature.parameters[0].type.IsEquivalentTo(from)) {
      return &signature;
    }
  }
  return nullptr;
}

ExprPtr CallCast(const Scope& scope, const Signature& signature, Exprs operands, bool safe) {
  for (size_t i = operands.size(); i < signature.parameters.size(); ++i) {
    operands.push_back(ImplicitArgument(scope, signature.parameters[i]));
  }
  return plan::Make(signature.result.type, plan::Call{&signature, safe}, std::move(operands));
}

ExprPtr ConvertStruct(const Scope& scope, const ExprPtr& value, const Type& to, bool safe) {
  return plan::Bind(scope.columns(), value, [&](const ExprPtr& whole) {
    // One field that fails makes all of a SAFE_CAST NULL.
    Exprs is_null{plan::IsNull(whole)};
    Exprs fields;
    for (size_t i = 0; i < to.fields().size(); ++i) {
      const ExprPtr field = plan::Field(whole, i);
      fields.push_back(Convert(scope, field, to.fields()[i].type, safe));
      if (safe) is_null.push_back(plan::And({plan::IsNotNull(field), plan::IsNull(fields[i])}));
    }
    return plan::If(plan::Or(is_null), plan::Null(to),
                    plan::Make(to, plan::Operator::kMakeStruct, fields));
  });
}

// Null if there is no such cast. What was written as a literal need not go through its own type.
ExprPtr CastValue(const Scope& scope, const Typed& value, const Type& to, bool safe) {
  const bool is_text = value.origin == Origin::kLiteral && value.type().is(kString);
  if (value.origin == Origin::kConstructor && value.type().kind() == to.kind() && !safe &&
      (to.is(kArray) || value.parts.size() == to.fields().size())) {
    Exprs parts;
    for (const Typed& part : value.parts) {
      const Type& type = to.is(kArray) ? to.element() : to.fields()[parts.size()].type;
      if (to.is(kArray) && !CoercionCost(part, type)) return nullptr;
      if (!parts.emplace_back(CastValue(scope, part, type, safe))) return nullptr;
    }
    return plan::Make(to, to.is(kArray) ? plan::Operator::kMakeArray : plan::Operator::kMakeStruct,
                      std::move(parts));
  }
  const bool is_castable = CanCast(value.type(), to);
  const bool prefers_coercion = value.origin != Origin::kComputed && !is_text &&
                                (value.origin != Origin::kConstructor || !is_castable);
  if (prefers_coercion && CoercionCost(value, to)) return Coerce(scope, value, to);
  return is_castable ? Convert(scope, value.expr, to, safe) : nullptr;
}

ExprPtr CastWithFormat(const Scope& scope, const ast::Cast& cast, Typed value, const Type& to) {
  if (value.is_untyped() && !to.is(kString)) value = {Coerce(scope, value, kString)};
  const Signature* signature = FindCast("$FORMATTED_CAST", value.type(), to);
  if (signature == nullptr) {
    throw error::At(cast.format->position, "FORMAT is not allowed for cast from {} to {}",
                    value.type(), to);
  }
  Exprs operands{value.expr, AnalyzeAs(scope, *cast.format, kString, "FORMAT expression")};
  if (cast.zone) {
    if (signature->parameters.size() < 3 || signature->parameters[2].pattern != functions::kZone) {
      throw error::At(cast.zone->position, "AT TIME ZONE is not allowed for cast from {} to {}",
                      value.type(), to);
    }
    operands.push_back(AnalyzeAs(scope, *cast.zone, kString, "AT TIME ZONE expression"));
  }
  return CallCast(scope, *signature, std::move(operands), cast.safe);
}

}  // namespace

bool CanCast(const Type& from, const Type& to) {
  if (from.is(kStruct) && to.is(kStruct)) {
    return std::ranges::equal(from.fields(), to.fields(), CanCast, &StructField::type,
                              &StructField::type);
  }
  return from.IsEquivalentTo(to) || FindCast("$CAST", from, to) != nullptr;
}

ExprPtr Convert(const Scope& scope, const ExprPtr& value, const Type& to, bool safe) {
  if (value->type.IsEquivalentTo(to)) return plan::Retype(value, to);
  if (to.is(kStruct)) return ConvertStruct(scope, value, to, safe);
  return plan::Retype(CallCast(scope, *FindCast("$CAST", value->type, to), {value}, safe), to);
}

Typed AnalyzeCast(const Scope& scope, const ast::Cast& cast, Position position) {
  const Typed value = Analyze(scope, *cast.value);
  const Type to = AnalyzeType(cast.type);
  if (cast.format) return {CastWithFormat(scope, cast, value, to), position};
  if (ExprPtr result = CastValue(scope, value, to, cast.safe)) return {result, position};
  if (value.type().is(kArray) && to.is(kArray)) {
    throw error::At(value.position,
                    "Casting between arrays with incompatible element types is not supported: "
                    "Invalid cast from {} to {}",
                    value.type(), to);
  }
  throw error::At(value.position, "Invalid cast from {} to {}", value.type(), to);
}

ExprPtr MapFields(const Scope& scope, const ExprPtr& value,
                  const std::function<ExprPtr(const ExprPtr&, size_t)>& map) {
  const auto map_all = [&](const ExprPtr& whole) {
    Exprs fields;
    for (size_t i = 0; i < whole->type.fields().size(); ++i) {
      fields.push_back(map(plan::Field(whole, i), i));
    }
    return plan::StructOf(std::move(fields));
  };
  if (value->Is(plan::Operator::kMakeStruct)) return map_all(value);
  return plan::Bind(scope.columns(), value, [&](const ExprPtr& whole) {
    const ExprPtr mapped = map_all(whole);
    return plan::If(plan::IsNull(whole), plan::Null(mapped->type), mapped);
  });
}

}  // namespace dremlin::sql
