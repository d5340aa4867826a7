#include "warehouse/script/run.h"

#include "sql/syntax/script_parser.h"
#include "warehouse/jobs/session.h"
#include "warehouse/script/interpreter.h"
#include "warehouse/script/sql_statement.h"

namespace dremlin::warehouse {
namespace {

namespace ast = sql::ast;
using script::State;

template <typename Node>
const Node* DdlNode(const ast::Statement& statement) {
  const auto* ddl = statement.As<ast::DdlPtr>();
  return ddl ? std::get_if<Node>(&(*ddl)->node) : nullptr;
}

template <typename Create>
bool CreatesTemporary(const ast::Statement& statement) {
  const Create* create = DdlNode<Create>(statement);
  return create && create->head.temporary;
}

// Temporary functions and the one query that uses them are not a script. CREATE PROCEDURE, which
// holds a block, is one.
bool IsScript(const ast::Statements& statements) {
  const ast::Statement& last = statements.back();
  if (statements.size() == 1) {
    const auto* routine = DdlNode<ast::CreateRoutine>(last);
    return !script::IsSqlStatement(last) ||
           (routine && routine->head.kind == ast::ObjectKind::kProcedure);
  }
  return !(last.As<ast::QueryPtr>() || CreatesTemporary<ast::CreateRoutine>(last)) ||
         !std::all_of(statements.begin(), statements.end() - 1,
                      CreatesTemporary<ast::CreateRoutine>);
}

void CheckOutlivesJob(const ast::Statement& last) {
  const auto* load = DdlNode<ast::LoadData>(last);
  if (CreatesTemporary<ast::CreateTable>(last) || (load && load->temporary)) {
    throw error::InvalidQuery("Use of CREATE TEMPORARY TABLE requires a script or session");
  }
  if (CreatesTemporary<ast::CreateRoutine>(last)) {
    throw error::InvalidQuery(
        "CREATE TEMPORARY FUNCTION statements must be followed by an actual query.");
  }
  if (last.As<ast::TransactionControl>()) {
    throw error::InvalidQuery(
        "Transaction control statements are supported only in scripts or sessions");
  }
}

StatementResult Run(const ast::Statements& statements, State& state) {
  if (IsScript(statements)) return script::Interpreter(state).Run(statements);
  if (!state.job().session) CheckOutlivesJob(statements.back());
  StatementResult result;
  for (const ast::Statement& statement : statements) {
    result = script::RunSqlStatement(state.StatementContext(), statement, state);
  }
  return result;
}

}  // namespace

std::shared_ptr<State> StateOf(const Context& context) {
  if (!context.session) return std::make_shared<State>();
  if (!context.session->state) context.session->state = std::make_shared<State>();
  const auto state = std::static_pointer_cast<State>(context.session->state);
  return context.dry_run ? std::make_shared<State>(*state) : state;
}

StatementResult RunStatements(const Context& context, std::string_view text) {
  const ast::Statements statements = sql::ParseScript(text);
  const std::shared_ptr<State> state = StateOf(context);
  const State::JobBinding binding(*state, context);
  return Run(statements, *state);
}

DatasetName SessionDataset(const Context& context) {
  if (!context.session) throw error::Invalid("The dataset _SESSION exists only in a session");
  return StateOf(context)->temporaries().EnsureDataset(context);
}

}  // namespace dremlin::warehouse
