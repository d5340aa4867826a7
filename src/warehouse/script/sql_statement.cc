#include "warehouse/script/sql_statement.h"

#include "warehouse/ddl/run.h"
#include "warehouse/query/query.h"

namespace dremlin::warehouse::script {
namespace {

namespace ast = sql::ast;

StatementResult Assert(const Context& context, const ast::Assert& assertion) {
  const Value condition = Evaluate(context, *assertion.condition.expr, kBool);
  if (!IsTrue(condition) && !context.dry_run) {
    throw error::InvalidQuery("{}", assertion.description.value_or("Assertion failed"));
  }
  return {"ASSERT"};
}

StatementResult Control(const Context& context, ast::TransactionControl control, State& state) {
  if (control == ast::TransactionControl::kBegin) {
    state.BeginTransaction(context);
    return {"BEGIN_TRANSACTION"};
  }
  const bool commits = control == ast::TransactionControl::kCommit;
  state.EndTransaction(context, commits);
  return {commits ? "COMMIT_TRANSACTION" : "ROLLBACK_TRANSACTION"};
}

StatementResult Dispatch(const Context& context, const ast::Statement& statement, State& state) {
  if (const auto* query = statement.As<ast::QueryPtr>()) return RunQuery(context, **query);
  if (const auto* dml = statement.As<ast::DmlPtr>()) return RunDml(context, **dml);
  if (const auto* ddl = statement.As<ast::DdlPtr>()) {
    return ddl::Run(context, **ddl, state.temporaries());
  }
  if (const auto* assertion = statement.As<ast::Assert>()) return Assert(context, *assertion);
  return Control(context, std::get<ast::TransactionControl>(statement.node), state);
}

}  // namespace

bool IsSqlStatement(const ast::Statement& statement) {
  return statement.As<ast::QueryPtr>() || statement.As<ast::DmlPtr>() ||
         statement.As<ast::DdlPtr>() || statement.As<ast::Assert>() ||
         statement.As<ast::TransactionControl>();
}

StatementResult RunSqlStatement(const Context& context, const ast::Statement& statement,
                                State& state) {
  state.BeginStatement(context);
  StatementResult result = Dispatch(context, statement, state);
  state.EndStatement(result);
  return result;
}

}  // namespace dremlin::warehouse::script
