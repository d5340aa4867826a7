// Runs the procedural language. Each SQL statement, and each expression with a subquery, is a
// child job.
#pragma once

#include <functional>

#include "sql/syntax/script_tree.h"
#include "warehouse/script/state.h"

namespace dremlin::warehouse::script {

namespace ast = sql::ast;

class Interpreter {
 public:
  explicit Interpreter(State& state);

  // The result has the rows of the last SQL statement that ran, if that was a query.
  StatementResult Run(const ast::Statements& script);

 private:
  // Set while a BREAK, CONTINUE or RETURN is on its way to its target.
  using Flow = std::optional<ast::Jump>;
  class Call;

  Flow Execute(const ast::Statements& statements);
  Flow Execute(const ast::Statement& statement);
  Flow Dispatch(const ast::Statement& statement);
  void RunSql(const ast::Statement& statement);
  StatementResult RunChild(const std::function<StatementResult(const Context&)>& run);
  Value ValueOf(const ast::WrittenExpr& expression, const std::optional<Type>& type);
  // For an expression of a statement that holds others, and so has no text of its own.
  void PointAt(Position position, std::string_view text);
  bool Holds(const ast::WrittenExpr& condition);

  void Declare(const ast::Declare& declare);
  void Set(const ast::SetVariables& set);
  void AssignFields(const std::vector<ast::Identifier>& names, const Value& row);

  Flow RunBlock(const ast::Block& block);
  Flow RunConditional(const ast::Conditional& conditional);
  size_t MatchingBranch(const ast::Conditional& conditional);
  Flow RunLoop(const ast::Loop& loop, size_t depth);
  Flow RunForIn(const ast::ForIn& loop, size_t depth);
  // Runs the body once, and returns whether the loop goes on. If not, `flow` says how it ends.
  bool Iterate(const ast::Statements& body, size_t depth, Flow& flow);
  [[noreturn]] void Raise(const ast::Raise& raise);

  void CallProcedure(const ast::CallProcedure& call);
  State::Locals BindArguments(const Routine& procedure, const ast::CallProcedure& call);
  const ast::Statement& BodyOf(const RoutinePtr& procedure);
  void ExecuteImmediate(const ast::ExecuteImmediate& execute);
  State::Locals BindParameters(const ast::ExecuteImmediate& execute);

  State& state_;
  Stack stack_;
  bool returns_first_query_;
  std::shared_ptr<const Result> first_rows_;  // Kept only if the job asks for them.
  std::shared_ptr<const Result> last_rows_;
  std::map<RoutinePtr, ast::Statement> bodies_;
};

}  // namespace dremlin::warehouse::script
