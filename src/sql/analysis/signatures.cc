#include "sql/analysis/signatures.h"

#include "base/ascii.h"
#include "functions/signature_text.h"
#include "sql/analysis/coercion.h"
#include "sql/analysis/signature_match.h"
#include "types/value_text.h"

namespace dremlin::sql {
namespace {

using namespace functions;

std::string ArgumentText(const Argument& argument) {
  if (argument.date_part) {
    return argument.is_interval ? "INTERVAL INT64 DATE_TIME_PART" : "DATE_TIME_PART";
  }
  return argument.value.is_untyped() ? "NULL" : argument.value.type().ToString();
}

Error NoMatch(const Function& function, std::span<const Argument> arguments, Position position) {
  constexpr std::array kKinds = {"function", "aggregate function", "analytic function"};
  const bool is_operator = !OperatorSymbol(function).empty();
  std::string message =
      fmt::format("No matching signature for {} {}",
                  is_operator ? "operator" : kKinds[static_cast<size_t>(function.kind())],
                  DisplayName(function));
  if (arguments.empty()) {
    message += " with no arguments";
  } else {
    message += fmt::format("{}: {}", is_operator ? " for argument types" : "\n  Argument types",
                           fmt::join(arguments | std::views::transform(ArgumentText), ", "));
  }
  for (const Signature& signature : function.signatures()) {
    message += fmt::format("\n  Signature: {}\n    {}", SignatureText(signature),
                           SignatureMatch(signature, arguments, true).reason());
  }
  return error::At(position, "{}", message);
}

SignatureMatch BestMatch(const Function& function, std::span<const Argument> arguments,
                         Position position) {
  std::optional<SignatureMatch> best;
  for (const Signature& signature : function.signatures()) {
    SignatureMatch match(signature, arguments);
    if (match.fits() && (!best || match.cost() < best->cost())) best = std::move(match);
    if (best && best->cost() == 0) break;
  }
  if (!best) throw NoMatch(function, arguments, position);
  return std::move(*best);
}

ExprPtr DatePartOperand(const Function& function, const Parameter& parameter,
                        const Argument& argument) {
  const DatePart part = *argument.date_part;
  if (std::ranges::count(parameter.date_parts, part) == 0) {
    throw error::At(argument.value.position, "{} does not support the {} date part",
                    DisplayName(function), DatePartName(part));
  }
  return plan::Int64(static_cast<int64_t>(part));
}

ExprPtr EnumOperand(const Parameter& parameter, const Value& value, Position position) {
  if (value.is_null()) return plan::Constant(value);
  for (const std::string& word : parameter.enum_words) {
    if (EqualsIgnoreCase(word, value.As<std::string_view>())) {
      return plan::Constant(Value::String(word));
    }
  }
  throw error::At(position, "Could not cast literal {} to type {}", ToLiteral(value.cell()),
                  parameter.enum_name);
}

ExprPtr Operand(const Scope& scope, const SignatureMatch& match, const SignatureMatch::Slot& slot,
                size_t number) {
  const Parameter& parameter = *slot.parameter;
  const Typed& value = slot.argument->value;
  Type type = match.TypeOf(parameter).value_or(value.type());
  if (parameter.pattern == kAnyArray && value.is_untyped()) type = Type::ArrayOf(kInt64);
  if (type.IsEquivalentTo(value.type())) type = MergeCollation(type, value.type());
  ExprPtr operand = Coerce(scope, value, type);
  if (!parameter.constant && parameter.enum_words.empty()) return operand;
  if (!IsConstant(scope, operand)) {
    throw error::At(value.position, "Argument {} to {} must be a constant expression", number,
                    DisplayName(*match.signature().function));
  }
  const std::optional<Value> constant = ConstantValue(scope, operand);
  if (!constant) return operand;
  return parameter.enum_words.empty() ? plan::Constant(*constant)
                                      : EnumOperand(parameter, *constant, value.position);
}

Type ResultType(const SignatureMatch& match, const Exprs& operands, Position position) {
  const Signature& signature = match.signature();
  Type type = match.TypeOf(signature.result).value_or(kInt64);
  if (signature.check != nullptr || signature.result_type != nullptr) {
    std::vector<ArgumentInfo> infos;
    for (const ExprPtr& operand : operands) {
      const Value* value = operand->As<Value>();
      infos.push_back({operand->type, value != nullptr ? std::optional(*value) : std::nullopt});
    }
    try {
      if (signature.check != nullptr) signature.check(infos);
      if (signature.result_type != nullptr) type = signature.result_type(infos);
    } catch (const Error& error) {
      if (error.reason() != Reason::kInvalidQuery) throw;
      throw error::At(position, "{}", error.message());
    }
  }
  const bool keeps_collation =
      signature.function->has(kKeepsCollation) && signature.result.pattern == kConcrete &&
      std::ranges::any_of(operands, [](const ExprPtr& e) { return e->type.HasCollation(); });
  if (keeps_collation && type.is(kString)) return Type::CaseInsensitiveString();
  if (keeps_collation && type == Type::ArrayOf(kString)) {
    return Type::ArrayOf(Type::CaseInsensitiveString());
  }
  return type;
}

}  // namespace

ExprPtr ImplicitArgument(const Scope& scope, const Parameter& parameter) {
  if (parameter.default_value) return plan::Constant(*parameter.default_value);
  const SessionSettings& settings = scope.statement->settings;
  if (parameter.pattern == kZone || parameter.pattern == kSessionZone) {
    return plan::Constant(Value::String(settings.time_zone));
  }
  if (parameter.pattern == kSessionUser) return plan::Constant(Value::String(settings.user));
  return plan::Constant(Value::Of(kTimestamp, settings.start_time));
}

ResolvedCall ResolveCall(const Scope& scope, const Function& function,
                         std::span<const Argument> arguments, Position position) {
  const SignatureMatch match = BestMatch(function, arguments, position);
  ResolvedCall call{&match.signature()};
  if (function.has(kVolatile)) scope.statement->is_repeatable = false;
  for (const SignatureMatch::Slot& slot : match.slots()) {
    const auto& [parameter, argument] = slot;
    if (argument == nullptr) {
      if (parameter->pattern >= kStatementTime) scope.statement->is_repeatable = false;
      call.operands.push_back(ImplicitArgument(scope, *parameter));
    } else if (argument->date_part) {
      if (argument->is_interval) call.operands.push_back(argument->value.expr);
      call.operands.push_back(DatePartOperand(function, *parameter, *argument));
    } else {
      call.operands.push_back(Operand(scope, match, slot, argument - arguments.data() + 1));
    }
    call.patterns.resize(call.operands.size(), parameter->pattern);
  }
  call.type = ResultType(match, call.operands, position);
  return call;
}

}  // namespace dremlin::sql
