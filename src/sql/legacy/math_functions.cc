// Legacy SQL's arithmetic, which never fails: it wraps around, or gives NULL.
#include <numbers>

#include "sql/legacy/functions.h"
#include "sql/legacy/repetition.h"

namespace dremlin::sql::legacy {
namespace {

using std::numbers::pi;

ExprPtr Float(double number) { return plan::Constant(Value::Float64(number)); }

Builder Times(double factor) {
  return [factor](const Form& f) { return f.Strict("$LEGACY_MULTIPLY", {f[0], Float(factor)}); };
}

// With a seed, the number depends only on that and on the row's position.
ExprPtr Rand(const Form& form) {
  if (form.operands.empty()) return form.Strict("RAND", {});
  const plan::Column row = form.place.scope().columns().New(kInt64);
  NumberRows(form.place.input, row);
  return form.Strict("$LEGACY_RAND", {form[0], plan::Ref(row)});
}

}  // namespace

ScalarFunctions MathFunctions() {
  using F = const Form&;
  const Parameters numbers{{kNumber, kNumber}};
  const Parameters integers{{kInt64, kInt64}};
  const Parameters floats{{kFloat64, kFloat64}};
  ScalarFunctions functions{
      {"+", {numbers, Strict("$LEGACY_ADD")}},
      {"-", {numbers, Strict("$LEGACY_SUBTRACT")}},
      {"*", {numbers, Strict("$LEGACY_MULTIPLY")}},
      {"/", {floats, Strict("$LEGACY_DIVIDE")}},
      {"%", {integers, Safe("MOD")}},
      {"unary +", {{{kNumber}}, [](F f) { return f[0]; }}},
      {"unary -",
       {{{kNumber}}, [](F f) { return f.Strict("$LEGACY_MULTIPLY", {f[0], plan::Int64(-1)}); }}},
      {"&", {integers, Safe("$BIT_AND")}},
      {"|", {integers, Safe("$BIT_OR")}},
      {"^", {integers, Safe("$BIT_XOR")}},
      {"<<", {integers, Safe("$SHIFT_LEFT")}},
      {">>", {integers, Safe("$SHIFT_RIGHT")}},
      {"~", {{{kInt64}}, Safe("$BIT_NOT")}},
      {"BIT_COUNT", {{{kInt64}}, Safe("BIT_COUNT")}},
      {"ABS", {{{kNumber}}, Safe("ABS")}},
      {"ATAN2", {floats, Safe("ATAN2")}},
      {"DEGREES", {{{kFloat64}}, Times(180 / pi)}},
      {"RADIANS", {{{kFloat64}}, Times(pi / 180)}},
      {"LOG", {{{kFloat64, kFloat64}, 1}, Safe("LOG")}},
      {"LOG2", {{{kFloat64}}, Strict("$LEGACY_LOG2")}},
      {"PI", {{}, [](F) { return Float(pi); }}},
      {"POW", {floats, Safe("POW")}},
      {"RAND", {{{kInt64}, 1}, Rand}},
      {"ROUND", {{{kFloat64, kInt64}, 1}, Safe("ROUND")}},
  };
  for (const char* name :
       {"ACOS",  "ACOSH",  "ASIN",   "ASINH", "ATAN",  "ATANH", "CEIL", "COS",  "COSH", "EXP",
        "FLOOR", "IS_INF", "IS_NAN", "LN",    "LOG10", "SIN",   "SINH", "SQRT", "TAN",  "TANH"}) {
    functions[name] = {{{kFloat64}}, Safe(name)};
  }
  return functions;
}

}  // namespace dremlin::sql::legacy
