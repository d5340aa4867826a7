#include "sql/analysis/expression.h"

#include "base/ascii.h"
#include "base/overloaded.h"
#include "sql/analysis/casts.h"
#include "sql/analysis/coercion.h"
#include "sql/analysis/comparison_keys.h"

namespace dremlin::sql {
namespace {

// These four need no parentheses, unless a column has the name.
bool IsBareFunction(const ast::Path& path) {
  const std::string name = path.names.size() == 1 ? ToUpper(path.names[0].name) : "";
  return name == "CURRENT_DATE" || name == "CURRENT_DATETIME" || name == "CURRENT_TIME" ||
         name == "CURRENT_TIMESTAMP";
}

Typed AnalyzePath(const Scope& scope, const ast::Path& path) {
  if (IsBareFunction(path) && !FindPath(scope, path)) return AnalyzeCall(scope, {path});
  return {ResolvePath(scope, path), path.position()};
}

Typed AnalyzeParameter(const Scope& scope, const ast::Parameter& parameter, Position position) {
  const auto value = scope.environment->FindParameter(parameter.name, parameter.index);
  if (!value && parameter.name.empty()) {
    throw error::At(position, "Query parameter number {} is not defined", parameter.index + 1);
  }
  if (!value) throw error::At(position, "Query parameter '{}' not found", parameter.name);
  return {plan::Constant(*value), position,
          value->type().is(kString) ? Origin::kLiteral : Origin::kComputed};
}

Typed AnalyzeSystemVariable(const Scope& scope, const ast::Path& path, Position position) {
  scope.statement->is_repeatable = false;
  for (ast::Path prefix = path; !prefix.names.empty(); prefix.names.pop_back()) {
    const auto variable = scope.environment->FindSystemVariable(ToLower(prefix.ToString()));
    if (!variable) continue;
    ExprPtr value = plan::Constant(*variable);
    for (const auto& field : path.names | std::views::drop(prefix.names.size())) {
      value = AccessField(value, field);
    }
    return {value, position};
  }
  throw error::At(position, "Unrecognized system variable: {}", path.ToString());
}

Typed AnalyzeOperation(const Scope& scope, const ast::Operation& operation, Position position) {
  std::vector<Typed> operands;
  for (const ast::ExprPtr& operand : operation.operands) {
    operands.push_back(Analyze(scope, *operand));
  }
  return CallBuiltin(scope, operation.function, std::move(operands), position);
}

Typed AnalyzeWith(const Scope& scope, const ast::WithExpression& with, Position position) {
  Names variables;
  Scope inner = scope;
  inner.outer = &scope;
  inner.aliases = nullptr;
  inner.names = &variables;
  inner.names_are_variables = true;
  std::vector<plan::Computed> bindings;
  for (const auto& [expr, name] : with.variables) {
    if (variables.FindColumn(name)) {
      throw error::At(name.position, "Duplicate variable name {} in WITH expression", name.name);
    }
    const ExprPtr value = Analyze(inner, *expr).expr;
    bindings.push_back({scope.columns().New(value->type), value});
    variables.columns.push_back({name.name, plan::Ref(bindings.back().column)});
  }
  ExprPtr body = Analyze(inner, *with.body).expr;
  for (const auto& [column, value] : std::views::reverse(bindings)) {
    body = plan::LetIn(column, value, body);
  }
  return {body, position};
}

// Coerces the values to their supertype.
Exprs Unify(const Scope& scope, const std::vector<Typed>& values, std::string_view role,
            Position position) {
  const std::optional<Type> type = Supertype(values);
  if (!type) {
    throw error::At(position,
                    "No matching signature for operator CASE; all {} arguments must be coercible "
                    "to a common type but found: {}",
                    role, TypeSetText(values));
  }
  Exprs coerced;
  for (const Typed& value : values) coerced.push_back(Coerce(scope, value, *type));
  return coerced;
}

}  // namespace

Typed AnalyzeCase(const Scope& scope, const ast::Case& choice, Position position) {
  std::vector<Typed> tests;
  std::vector<Typed> results;
  if (choice.value) tests.push_back(Analyze(scope, *choice.value));
  for (const auto& [when, then] : choice.whens) {
    tests.push_back(choice.value ? Analyze(scope, *when)
                                 : Typed{AnalyzeAs(scope, *when, kBool, "WHEN condition")});
    results.push_back(Analyze(scope, *then));
  }
  results.push_back(choice.otherwise ? Analyze(scope, *choice.otherwise)
                                     : AnalyzeLiteral({ast::Literal::kNull}, position));
  const Exprs whens = Unify(scope, tests, "WHEN", position);
  const Exprs thens = Unify(scope, results, "THEN/ELSE", position);
  if (!whens[0]->type.SupportsEquality()) {
    throw error::At(position,
                    "CASE (with value comparison) is not defined for arguments of type {}",
                    whens[0]->type);
  }
  const auto build = [&](const ExprPtr& key) {
    Exprs operands;
    for (size_t i = 0; i + 1 < thens.size(); ++i) {
      operands.push_back(
          key ? plan::Compare(plan::Operator::kEqual, key, KeyOf(scope, whens[i + 1])) : whens[i]);
      operands.push_back(thens[i]);
    }
    operands.push_back(thens.back());
    return plan::Make(thens[0]->type, plan::Operator::kCase, std::move(operands));
  };
  return {
      choice.value ? plan::Bind(scope.columns(), KeyOf(scope, whens[0]), build) : build(nullptr),
      position};
}

Typed Analyze(const Scope& scope, const ast::Expr& expr) {
  const Position at = expr.position;
  return Match(
      expr.node, [&](const ast::Literal& node) { return AnalyzeLiteral(node, at); },
      [&](const ast::TypedLiteral& node) { return AnalyzeTypedLiteral(scope, node, at); },
      [&](const ast::Path& node) { return AnalyzePath(scope, node); },
      [&](const ast::Parameter& node) { return AnalyzeParameter(scope, node, at); },
      [&](const ast::SystemVariable& node) { return AnalyzeSystemVariable(scope, node.path, at); },
      [&](const ast::Operation& node) { return AnalyzeOperation(scope, node, at); },
      [&](const ast::FieldAccess& node) {
        return Typed{AccessField(Analyze(scope, *node.value).expr, node.field), at};
      },
      [&](const ast::Subscript& node) { return AnalyzeSubscript(scope, node, at); },
      [&](const ast::Call& node) { return AnalyzeCall(scope, node); },
      [&](const ast::Cast& node) { return AnalyzeCast(scope, node, at); },
      [&](const ast::Extract& node) { return AnalyzeExtract(scope, node, at); },
      [&](const ast::Interval& node) { return AnalyzeInterval(scope, node, at); },
      [&](const ast::Case& node) { return AnalyzeCase(scope, node, at); },
      [&](const ast::In& node) { return AnalyzeIn(scope, node, at); },
      [&](const ast::QuantifiedLike& node) { return AnalyzeQuantifiedLike(scope, node, at); },
      [&](const ast::Subquery& node) { return AnalyzeSubquery(scope, node, at); },
      [&](const ast::ArrayConstructor& node) { return AnalyzeArray(scope, node, at); },
      [&](const ast::StructConstructor& node) { return AnalyzeStruct(scope, node, at); },
      [&](const ast::WithExpression& node) { return AnalyzeWith(scope, node, at); },
      [&](const ast::TableArgument&) -> Typed {
        throw error::At(at, "A TABLE argument is allowed only in a call of a table function");
      },
      [&](const ast::Default&) -> Typed {
        throw error::At(at, "Syntax error: Unexpected keyword DEFAULT");
      });
}

ExprPtr AnalyzeAs(const Scope& scope, const ast::Expr& expr, const Type& type,
                  std::string_view what) {
  const Typed value = Analyze(scope, expr);
  if (CoercionCost(value, type)) return Coerce(scope, value, type);
  throw error::At(expr.position, "{} should return type {}, but returns {}", what, type,
                  value.type());
}

ExprPtr AnalyzeCondition(const Scope& scope, const ast::Expr& expr) {
  return AnalyzeAs(scope, expr, kBool, scope.clause);
}

std::optional<Value> AnalyzeConstant(const Scope& scope, const ast::Expr& expr, const Type& type,
                                     std::string_view what) {
  const Names none;
  const ExprPtr constant = AnalyzeAs(scope.Inner(none, what), expr, type, what);
  if (!IsConstant(scope, constant)) {
    throw error::At(expr.position, "{} expects a constant {} expression", what, type);
  }
  std::optional<Value> value = ConstantValue(scope, constant);
  if (value && value->is_null()) throw error::At(expr.position, "{} must not be NULL", what);
  return value;
}

int64_t AnalyzeCount(const Scope& scope, const ast::Expr& expr, std::string_view what) {
  const auto count =
      AnalyzeConstant(scope, expr, kInt64, what).value_or(Value::Int64(1)).As<int64_t>();
  if (count >= 0) return count;
  throw error::At(expr.position, "{} expects a non-negative integer literal or parameter", what);
}

}  // namespace dremlin::sql
