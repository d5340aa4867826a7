// The analysis of each kind of expression.
#pragma once

#include "sql/analysis/scope.h"

namespace dremlin::sql {

Typed Analyze(const Scope& scope, const ast::Expr& expr);
// Coerced to the type. `what` starts the error, as in "WHERE clause should return type BOOL".
ExprPtr AnalyzeAs(const Scope& scope, const ast::Expr& expr, const Type& type,
                  std::string_view what);
// A BOOL, with the scope's clause as `what`.
ExprPtr AnalyzeCondition(const Scope& scope, const ast::Expr& expr);
// A constant that is not NULL; absent if it is the argument of a function being defined.
std::optional<Value> AnalyzeConstant(const Scope& scope, const ast::Expr& expr, const Type& type,
                                     std::string_view what);
// An INT64 that is not negative, as LIMIT takes.
int64_t AnalyzeCount(const Scope& scope, const ast::Expr& expr, std::string_view what);

Typed AnalyzeLiteral(const ast::Literal& literal, Position position);
Typed AnalyzeTypedLiteral(const Scope& scope, const ast::TypedLiteral& literal, Position position);
Typed AnalyzeInterval(const Scope& scope, const ast::Interval& interval, Position position);
// The n of INTERVAL n PART.
ExprPtr AnalyzeIntervalCount(const Scope& scope, const ast::Interval& interval);
// A bare word such as MONTH, or WEEK(MONDAY).
DatePart AnalyzeDatePart(const ast::Expr& expr);
DatePart AnalyzeDatePart(const ast::Identifier& word);
Type CollatedString(std::string_view collation, Position position);

Typed AnalyzeArray(const Scope& scope, const ast::ArrayConstructor& array, Position position);
Typed AnalyzeStruct(const Scope& scope, const ast::StructConstructor& fields, Position position);
Typed AnalyzeSubscript(const Scope& scope, const ast::Subscript& subscript, Position position);

Typed AnalyzeCase(const Scope& scope, const ast::Case& choice, Position position);
Typed AnalyzeIn(const Scope& scope, const ast::In& in, Position position);
Typed AnalyzeQuantifiedLike(const Scope& scope, const ast::QuantifiedLike& like, Position position);
Typed AnalyzeSubquery(const Scope& scope, const ast::Subquery& subquery, Position position);

Typed AnalyzeCall(const Scope& scope, const ast::Call& call);
// A built-in scalar function or operator, such as "$ADD", on arguments that may need coercion.
Typed CallBuiltin(const Scope& scope, std::string_view function, std::vector<Typed> arguments,
                  Position position);
Typed AnalyzeExtract(const Scope& scope, const ast::Extract& extract, Position position);

}  // namespace dremlin::sql
