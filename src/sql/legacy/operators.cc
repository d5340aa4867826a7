// Legacy SQL's comparisons, logic, conditionals and casts.
#include "sql/legacy/functions.h"
#include "sql/legacy/repetition.h"

namespace dremlin::sql::legacy {
namespace {

Builder Comparison(std::string_view function) {
  return [function](const Form& form) {
    Exprs keys;
    for (size_t i = 0; i < form.operands.size(); ++i) keys.push_back(form.Folded(i));
    return form.Strict(function, keys);
  };
}

ExprPtr Case(const Form& form) {
  return plan::Make(form.operands.back()->type, plan::Operator::kCase, form.operands);
}

ExprPtr CaseOfValue(const Form& form) {
  return plan::Bind(form.place.scope().columns(), form.Folded(0), [&](const ExprPtr& value) {
    Exprs operands(form.operands.begin() + 1, form.operands.end());
    for (size_t i = 0; i + 1 < operands.size(); i += 2) {
      operands[i] = plan::Compare(plan::Operator::kEqual, value, form.Folded(i + 1));
    }
    return Case({form.place, std::move(operands), form.position});
  });
}

// A value that is not repeated is the first of one.
ExprPtr PositionInField(const Form& form) {
  const RepeatedField* field = InnermostField(form.place.input, form[0]);
  if (field == nullptr) return plan::Int64(1);
  return plan::Builtin("$LEGACY_ADD", {plan::Ref(field->offset), plan::Int64(1)});
}

void AddCasts(ScalarFunctions& functions) {
  for (const TypeKind type : {kBool, kInt64, kFloat64, kString, kBytes, kTimestamp, kDate, kTime,
                              kDatetime, kNumeric, kBigNumeric}) {
    const ScalarFunction cast{{{kAny}}, [type](const Form& f) { return f.As(type, f[0]); }};
    functions[fmt::format("CAST AS {}", TypeName(type))] = cast;
    if (IsNative(type)) functions[std::string(TypeName(type))] = cast;
  }
}

}  // namespace

ScalarFunctions Operators() {
  using F = const Form&;
  const Parameters two{{kCompared, kCompared}};
  const Parameters some{.list = {kCompared}, .repeated = 1};
  const Parameters conditions{.list = {kBool}, .repeated = 1};
  ScalarFunctions functions{
      {"=", {two, Comparison("$EQUAL")}},
      {"!=", {two, Comparison("$NOT_EQUAL")}},
      {"<", {two, Comparison("$LESS")}},
      {"<=", {two, Comparison("$LESS_OR_EQUAL")}},
      {">", {two, Comparison("$GREATER")}},
      {">=", {two, Comparison("$GREATER_OR_EQUAL")}},
      {"BETWEEN", {some, Comparison("$BETWEEN")}},
      {"IN", {some, Comparison("$IN")}},
      {"LIKE", {{{kString, kString}}, Comparison("$LIKE")}},
      {"GREATEST", {some, Strict("GREATEST")}},
      {"LEAST", {some, Strict("LEAST")}},
      {"AND", {conditions, Strict("$AND")}},
      {"OR", {conditions, Strict("$OR")}},
      {"NOT", {{{kBool}}, Strict("$NOT")}},
      {"IS_NULL", {{{kAny}}, Strict("$IS_NULL")}},
      {"IS_EXPLICITLY_DEFINED", {{{kAny}}, [](F f) { return plan::IsNotNull(f[0]); }}},
      {"IF", {{{kBool, kChosen, kChosen}}, Case}},
      {"CASE", {{.list = {kBool, kChosen, kChosen}, .repeated = 2}, Case}},
      {"CASE value",
       {{.list = {kCompared, kCompared, kChosen, kChosen}, .repeated = 2, .repeated_from = 1},
        CaseOfValue}},
      {"COALESCE", {{.list = {kChosen}, .repeated = 1}, Strict("COALESCE")}},
      {"IFNULL", {{{kChosen, kChosen}}, Strict("IFNULL")}},
      {"NVL", {{{kChosen, kChosen}}, Strict("IFNULL")}},
      {"POSITION", {{{kAny}}, PositionInField}},
      {"CURRENT_USER", {{}, Strict("SESSION_USER")}},
  };
  AddCasts(functions);
  return functions;
}

}  // namespace dremlin::sql::legacy
