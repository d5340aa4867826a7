// What is visible and allowed at one place in a statement.
#pragma once

#include <functional>
#include <memory>

#include "sql/analysis/environment.h"
#include "sql/analysis/names.h"
#include "sql/plan/properties.h"

namespace dremlin::js {
class Session;
}  // namespace dremlin::js

namespace dremlin::sql {

class Aggregates;
class NamedQueries;
class Windows;

// What the analysis of one statement shares, through its views and functions too.
struct StatementState {
  // Where a column was named outside an aggregate, for the error that it is not grouped.
  struct Mention {
    int column;
    std::string name;
    Position position;
  };

  // A call of a SQL function that holds a subquery. Equal calls share one, so GROUP BY can match
  // them.
  struct Expansion {
    decltype(FoundRoutine::routine) routine;
    Exprs arguments;
    ExprPtr value;
  };

  SessionSettings settings;
  plan::ColumnFactory columns;
  std::vector<Mention> mentions;
  std::vector<Expansion> shared_calls;
  // While a function's definition is checked: its arguments, which a call may make constant.
  plan::ColumnIds unknown_constants;
  int named_queries = 0;
  size_t expansions = 0;
  bool is_repeatable = true;
  std::shared_ptr<js::Session> javascript;  // Null until it is needed.
};

// A cheap value. What it points to belongs to callers further up the stack.
struct Scope {
  StatementState* statement = nullptr;
  const Environment* environment = nullptr;
  int view_depth = 0;
  int routine_depth = 0;

  // Names are looked for in this order.
  const Names* aliases = nullptr;  // Of the select list.
  const Names* names = nullptr;
  const Scope* outer = nullptr;
  const Names* arguments = nullptr;  // Of the function whose body this is.
  NamedQueries* named_queries = nullptr;
  bool names_are_variables = false;  // Of a WITH expression.

  std::string_view clause = "expression";  // As errors name it: "WHERE clause".
  Aggregates* aggregates = nullptr;        // Null where none may stand; likewise windows.
  Windows* windows = nullptr;
  bool in_aggregate = false;
  // Functions that exist only in this clause. It gives nothing for other calls.
  const std::function<std::optional<Typed>(const Scope&, const ast::Call&)>* own_calls = nullptr;

  plan::ColumnFactory& columns() const { return statement->columns; }

  // The scope of a clause of a query in this scope.
  Scope Inner(const Names& visible, std::string_view clause_name) const;
  // This scope without the columns of any query.
  Scope Uncorrelated() const;
  // Aggregates and window functions cannot see the variables of a WITH expression around them.
  Scope WithoutVariables() const;
  // The scope of a view's or a function's own text, which sees nothing of its user.
  Scope Body(const Environment* body_environment) const;
};

// Resolves as many names of the path as denote a table or a column, and then the rest as fields.
// Null if the first name is unknown.
ExprPtr FindPath(const Scope& scope, const ast::Path& path);
ExprPtr ResolvePath(const Scope& scope, const ast::Path& path);
// The table that the name is an alias of, if that is what it means here.
const Names* FindRangeVariable(const Scope& scope, const ast::Identifier& name);
ExprPtr AccessField(const ExprPtr& value, const ast::Identifier& field);
void NoteMention(const Scope& scope, const ExprPtr& value, std::string name, Position position);

// "; Did you mean NAME?" for the nearest candidate, or nothing if none is near.
std::string Suggestion(std::string_view written, const std::vector<std::string>& candidates);

// Whether the value is the same in every row.
bool IsConstant(const Scope& scope, const ExprPtr& expr);
// The value of a constant; absent if it depends on the arguments of a function being defined.
std::optional<Value> ConstantValue(const Scope& scope, const ExprPtr& constant);

}  // namespace dremlin::sql
