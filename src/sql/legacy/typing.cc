#include "sql/legacy/typing.h"

#include "functions/library.h"
#include "sql/analysis/casts.h"
#include "types/number_text.h"

namespace dremlin::sql::legacy {
namespace {

bool Has(std::span<const Typed> values, TypeKind kind) {
  return std::ranges::any_of(
      values, [&](const Typed& value) { return !value.is_untyped() && value.type().is(kind); });
}

bool NeedsFloat(const Typed& value) {
  const Value* constant = value.expr->As<Value>();
  if (constant == nullptr || constant->is_null() || !value.type().is(kString)) {
    return value.type().is(kFloat64);
  }
  return !ParseInt64(constant->As<std::string_view>());
}

}  // namespace

std::string_view TypeName(const Type& type) {
  if (type.is(kInt64)) return "INTEGER";
  if (type.is(kFloat64)) return "FLOAT";
  return type.is(kBool) ? "BOOLEAN" : KindName(type.kind());
}

bool IsNative(const Type& type) {
  return type.is(kBool) || type.is(kInt64) || type.is(kFloat64) || type.is(kString) ||
         type.is(kBytes) || type.is(kTimestamp);
}

ExprPtr Cast(const Scope& scope, const Typed& value, TypeKind to) {
  const Type& from = value.type();
  if (value.is_untyped()) return plan::Null(to);
  if (from.is(to)) return value.expr;
  const auto call = [&](std::string_view function, const Exprs& operands) {
    return CallSafely(scope, function, ArgumentsOf(operands, value.position), value.position);
  };
  if (from.is(kTimestamp) && to == kString) {
    return call("FORMAT_TIMESTAMP", {Text("%E4Y-%m-%d %H:%M:%E6S"), value.expr});
  }
  if (from.is(kString) || to == kString) return Convert(scope, value.expr, to, true);
  if (!IsNative(from) || !IsNative(to) || from.is(kBytes) || to == kBytes) return nullptr;
  if (from.is(kFloat64) && to == kBool) {
    return plan::Not(
        plan::Compare(plan::Operator::kEqual, value.expr, plan::Constant(Value::Float64(0))));
  }
  // The other casts go through INTEGER.
  const ExprPtr integer =
      from.is(kTimestamp)
          ? call("UNIX_MICROS", {value.expr})
          : Convert(scope, from.is(kFloat64) ? call("TRUNC", {value.expr}) : value.expr, kInt64,
                    true);
  return to == kTimestamp ? call("TIMESTAMP_MICROS", {integer}) : Convert(scope, integer, to);
}

bool Coerces(const Typed& value, TypeKind to) {
  const Type& from = value.type();
  if (value.is_untyped() || from.is(to)) return true;
  if (from.is(kString)) return IsNative(to);
  if (from.is(kInt64)) return to == kFloat64 || to == kTimestamp;
  return (from.is(kBool) || from.is(kTimestamp)) && (to == kInt64 || to == kFloat64);
}

TypeKind CommonType(std::span<const Typed> values, Purpose purpose) {
  if (Has(values, kTimestamp) && !Has(values, kFloat64)) return kTimestamp;
  if (Has(values, kBytes)) return kBytes;
  if (purpose == kToChoose && Has(values, kString)) return kString;
  if (Has(values, kFloat64) || Has(values, kInt64)) return NumberType(values);
  if (Has(values, kBool)) return kBool;
  const auto typed = std::ranges::find_if_not(values, &Typed::is_untyped);
  return typed == values.end() ? kInt64 : typed->type().kind();
}

TypeKind NumberType(std::span<const Typed> values) {
  const bool is_only_text = std::ranges::all_of(values, [](const Typed& value) {
    return value.type().is(kString) && !value.expr->As<Value>();
  });
  return is_only_text || std::ranges::any_of(values, NeedsFloat) ? kFloat64 : kInt64;
}

std::vector<Argument> ArgumentsOf(const Exprs& operands, Position position) {
  std::vector<Argument> arguments;
  for (const ExprPtr& operand : operands) arguments.push_back({"", {operand, position}});
  return arguments;
}

ResolvedCall Resolve(const Scope& scope, std::string_view function,
                     std::span<const Argument> arguments, Position position) {
  return ResolveCall(scope, *functions::Library::Builtin().Find(function), arguments, position);
}

ExprPtr CallSafely(const Scope& scope, std::string_view function,
                   std::span<const Argument> arguments, Position position) {
  ResolvedCall call = Resolve(scope, function, arguments, position);
  return plan::Make(call.type, plan::Call{call.signature, call.signature->kernel.run != nullptr},
                    std::move(call.operands));
}

ExprPtr Text(std::string_view text) { return plan::Constant(Value::String(text)); }

}  // namespace dremlin::sql::legacy
