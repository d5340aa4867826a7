// Literals, intervals and date parts.
#include "base/ascii.h"
#include "sql/analysis/analyze.h"
#include "sql/analysis/casts.h"
#include "sql/analysis/coercion.h"
#include "sql/analysis/expression.h"
#include "types/json_text.h"
#include "types/number_text.h"
#include "types/time_text.h"

namespace dremlin::sql {
namespace {

using ast::Literal;

// An integer too large for INT64 is an error, and never silently a float.
Typed IntegerLiteral(const std::string& text, Position position) {
  const Checked<int64_t> number = ParseInt64(text);
  if (!number) throw error::At(position, "Invalid integer literal: {}", text);
  return {plan::Int64(*number), position};
}

Typed FloatLiteral(const std::string& text, Position position) {
  const Checked<double> number = ParseFloat64(text);
  if (!number || std::isinf(*number)) {
    throw error::At(position, "Invalid floating point literal: {}", text);
  }
  return {plan::Constant(Value::Float64(*number)), position, Origin::kLiteral, text};
}

}  // namespace

Typed AnalyzeLiteral(const Literal& literal, Position position) {
  switch (literal.kind) {
    case Literal::kNull:
      return {plan::Null(kInt64), position, Origin::kUntyped};
    case Literal::kInteger:
      return IntegerLiteral(literal.text, position);
    case Literal::kFloat:
      return FloatLiteral(literal.text, position);
    case Literal::kString:
      return {plan::Constant(Value::String(literal.text)), position, Origin::kLiteral};
    case Literal::kBytes:
      return {plan::Constant(Value::Of(kBytes, literal.text)), position};
    default:
      return {plan::Bool(literal.kind == Literal::kTrue), position};
  }
}

Typed AnalyzeTypedLiteral(const Scope& scope, const ast::TypedLiteral& literal, Position position) {
  const Type type = AnalyzeType(literal.type);
  if (type.is(kJson)) {
    const Checked<std::string> json = CanonicalJson(literal.text, WideNumberMode::kRound);
    if (!json) throw error::At(position, "Invalid JSON literal: {}", json.error().message());
    return {plan::Constant(Value::Of(kJson, *json)), position};
  }
  const ExprPtr value = Convert(scope, plan::Constant(Value::String(literal.text)), type);
  if (value->As<Value>() == nullptr) throw error::At(position, "Invalid {} literal", type);
  return {value, position};
}

ExprPtr AnalyzeIntervalCount(const Scope& scope, const ast::Interval& interval) {
  const Typed count = Analyze(scope, *interval.value);
  if (count.origin == Origin::kLiteral && count.type().is(kString)) {
    return Convert(scope, count.expr, kInt64);
  }
  if (CoercionCost(count, kInt64)) return Coerce(scope, count, kInt64);
  throw error::At(count.position, "Interval value must be coercible to INT64 type");
}

Typed AnalyzeInterval(const Scope& scope, const ast::Interval& interval, Position position) {
  const DatePart part = AnalyzeDatePart(interval.part);
  const auto* text = interval.value->As<Literal>();
  if (text != nullptr && text->kind == Literal::kString) {
    const Checked<Interval> value = ParseIntervalLiteral(
        text->text, part, interval.to_part ? AnalyzeDatePart(interval.to_part) : part);
    if (!value) throw error::At(interval.value->position, "{}", value.error().message());
    return {plan::Constant(Value::Of(kInterval, *value)), position};
  }
  if (interval.to_part) {
    throw error::At(position,
                    "The INTERVAL keyword followed by an integer expression can only specify a "
                    "single datetime field");
  }
  return {plan::Builtin("$INTERVAL", {AnalyzeIntervalCount(scope, interval),
                                      plan::Int64(static_cast<int64_t>(part))}),
          position};
}

DatePart AnalyzeDatePart(const ast::Identifier& word) {
  if (const std::optional<DatePart> part = DatePartNamed(word.name)) return *part;
  throw error::At(word.position, "A valid date part name is required but found {}", word.name);
}

DatePart AnalyzeDatePart(const ast::Expr& expr) {
  if (const auto* path = expr.As<ast::Path>()) {
    return AnalyzeDatePart({path->ToString(), expr.position});
  }
  const auto* call = expr.As<ast::Call>();
  if (call == nullptr || call->arguments.size() != 1 ||
      !call->arguments[0].value->As<ast::Path>()) {
    throw error::At(expr.position, "A valid date part name is required");
  }
  const std::string day = call->arguments[0].value->As<ast::Path>()->ToString();
  const std::string name = fmt::format("{}({})", call->name.ToString(), day);
  return EqualsIgnoreCase(name, "WEEK(SUNDAY)") ? DatePart::kWeek
                                                : AnalyzeDatePart({name, expr.position});
}

}  // namespace dremlin::sql
