// How a function of legacy SQL is declared: what it takes, and what it is in the plan.
#pragma once

#include "sql/legacy/expression.h"
#include "sql/legacy/typing.h"
#include "types/date_part.h"

namespace dremlin::sql::legacy {

// Besides one type, a parameter may take any, or share a type with the others of its kind.
enum Shared { kAny, kNative, kNumber, kCompared, kChosen };
using Takes = std::variant<TypeKind, Shared>;

struct Parameters {
  std::vector<Takes> list;
  size_t optional = 0;  // How many of the last may be left out.
  // If there are more arguments than parameters, these many repeat, from `repeated_from` on.
  size_t repeated = 0;
  size_t repeated_from = 0;
};

// The call's arguments, coerced.
Exprs AnalyzeOperands(const Place& place, const Call& call, const Parameters& parameters,
                      Position position);

// A call that is being built.
struct Form {
  const Place& place;
  Exprs operands;
  Position position;

  const ExprPtr& operator[](size_t index) const { return operands[index]; }
  // In lower case if it is a STRING and the query ends in IGNORE CASE.
  ExprPtr Folded(size_t index) const;
  // Throws unless the operand is a constant that is not NULL.
  const Value& Constant(size_t index) const;
  ExprPtr As(TypeKind type, const ExprPtr& value) const;

  // GoogleSQL's functions, and their SAFE forms.
  ExprPtr Strict(std::string_view function, const Exprs& arguments) const;
  ExprPtr Safe(std::string_view function, const Exprs& arguments) const;
};

using Builder = std::function<ExprPtr(const Form&)>;

// The GoogleSQL function on the same operands, or its SAFE form.
Builder Strict(std::string_view function);
Builder Safe(std::string_view function);

// One that gives an ARRAY makes a repeated field.
struct ScalarFunction {
  Parameters parameters;
  Builder build;
};
using ScalarFunctions = std::unordered_map<std::string, ScalarFunction>;

const ScalarFunction* FindScalarFunction(const std::string& name);

ScalarFunctions Operators();
ScalarFunctions MathFunctions();
ScalarFunctions StringFunctions();
ScalarFunctions TimeFunctions();

}  // namespace dremlin::sql::legacy
