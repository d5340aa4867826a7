#include "sql/legacy/functions.h"

#include "base/overloaded.h"
#include "sql/analysis/expression.h"

namespace dremlin::sql::legacy {
namespace {

// What each argument must be.
std::vector<Takes> Expand(const Parameters& parameters, const Call& call, Position position) {
  std::vector<Takes> list = parameters.list;
  const size_t count = call.arguments.size();
  if (count + parameters.optional < list.size() || (count > list.size() && !parameters.repeated)) {
    throw error::At(position, "Function {} cannot take {} argument{}", call.function, count,
                    count == 1 ? "" : "s");
  }
  const auto group = parameters.list.begin() + parameters.repeated_from;
  for (size_t at = parameters.repeated_from; list.size() < count; at += parameters.repeated) {
    list.insert(list.begin() + at, group, group + parameters.repeated);
  }
  return list;
}

std::optional<TypeKind> SharedType(Shared kind, std::span<const Takes> list,
                                   std::span<const Typed> arguments) {
  if (kind == kAny || kind == kNative) return std::nullopt;
  std::vector<Typed> values;
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (list[i] == Takes(kind)) values.push_back(arguments[i]);
  }
  if (kind == kNumber) return NumberType(values);
  return CommonType(values, kind == kCompared ? kToCompare : kToChoose);
}

}  // namespace

Exprs AnalyzeOperands(const Place& place, const Call& call, const Parameters& parameters,
                      Position position) {
  const std::vector<Takes> list = Expand(parameters, call, position);
  std::vector<Typed> arguments;
  for (const Expr& argument : call.arguments) arguments.push_back(AnalyzeExpr(place, argument));
  std::map<Takes, std::optional<TypeKind>> types;
  Exprs operands;
  for (const Typed& argument : arguments) {
    const Takes takes = list[operands.size()];
    if (!types.contains(takes)) {
      types[takes] = Match(
          takes, [](TypeKind type) { return std::optional(type); },
          [&](Shared kind) { return SharedType(kind, list, arguments); });
    }
    const TypeKind type = types[takes].value_or(argument.type().kind());
    if (!IsNative(argument.type()) && takes != Takes(kAny) && takes != Takes(kChosen)) {
      throw error::At(argument.position,
                      "In legacy SQL, {} cannot take a value of type {}; cast it to STRING",
                      call.function, TypeName(argument.type()));
    }
    if (!Coerces(argument, type)) {
      throw error::At(argument.position,
                      "Argument type mismatch in function {}: argument {} is {}, but must be {}",
                      call.function, operands.size() + 1, TypeName(argument.type()),
                      TypeName(type));
    }
    operands.push_back(Cast(place.scope(), argument, type));
  }
  return operands;
}

ExprPtr Form::Folded(size_t index) const {
  const ExprPtr& value = operands[index];
  const bool folds = place.source.statement.ignores_case && value->type.is(kString);
  return folds ? plan::Builtin("$LEGACY_FOLD", {value}) : value;
}

const Value& Form::Constant(size_t index) const {
  const Value* value = operands[index]->As<Value>();
  if (value != nullptr && !value->is_null()) return *value;
  throw error::At(position, "Argument {} must be a constant that is not NULL", index + 1);
}

ExprPtr Form::As(TypeKind type, const ExprPtr& value) const {
  if (const Value* constant = value->As<Value>(); constant != nullptr && constant->is_null()) {
    return plan::Null(type);
  }
  if (ExprPtr result = Cast(place.scope(), {value, position}, type)) return result;
  throw error::At(position, "Cannot cast {} to {}", TypeName(value->type), TypeName(type));
}

ExprPtr Form::Strict(std::string_view function, const Exprs& arguments) const {
  std::vector<Typed> values;
  for (const ExprPtr& argument : arguments) values.push_back({argument, position});
  return CallBuiltin(place.scope(), function, std::move(values), position).expr;
}

ExprPtr Form::Safe(std::string_view function, const Exprs& arguments) const {
  return CallSafely(place.scope(), function, ArgumentsOf(arguments, position), position);
}

Builder Strict(std::string_view function) {
  return [function](const Form& form) { return form.Strict(function, form.operands); };
}

Builder Safe(std::string_view function) {
  return [function](const Form& form) { return form.Safe(function, form.operands); };
}

const ScalarFunction* FindScalarFunction(const std::string& name) {
  static const ScalarFunctions kFunctions = [] {
    ScalarFunctions all;
    for (const auto family : {Operators, MathFunctions, StringFunctions, TimeFunctions}) {
      all.merge(family());
    }
    return all;
  }();
  const auto found = kFunctions.find(name);
  return found == kFunctions.end() ? nullptr : &found->second;
}

}  // namespace dremlin::sql::legacy
