#include "warehouse/script/interpreter.h"

#include "base/ascii.h"
#include "base/overloaded.h"
#include "warehouse/jobs/jobs.h"
#include "warehouse/query/query.h"
#include "warehouse/script/sql_statement.h"

namespace dremlin::warehouse::script {
namespace {

// A dry run cannot know the catalog after DDL, what a call or dynamic SQL would do, or a computed
// setting.
bool EndsDryRun(const Context& context, const ast::Statement& statement) {
  if (const auto* set = statement.As<ast::SetSystemVariable>()) {
    return set->value.expr->As<ast::Literal>() == nullptr;
  }
  const auto* ddl = statement.As<ast::DdlPtr>();
  if (!ddl) return statement.As<ast::CallProcedure>() || statement.As<ast::ExecuteImmediate>();
  if (context.rehearsal != nullptr) return false;
  const auto* routine = std::get_if<ast::CreateRoutine>(&(*ddl)->node);
  return !(routine && routine->head.temporary) &&
         !std::holds_alternative<ast::Truncate>((*ddl)->node);
}

bool ReturnsFirstQuery(const Context& context) {
  if (!context.job) return false;
  const auto query = JsonFields(context.job->request().configuration).Object("query");
  const auto options = query ? query->Object("scriptOptions") : std::nullopt;
  return options && options->String("keyResultStatement") == "FIRST_SELECT";
}

}  // namespace

Interpreter::Interpreter(State& state)
    : state_(state), stack_(1), returns_first_query_(ReturnsFirstQuery(state.job())) {}

StatementResult Interpreter::Run(const ast::Statements& script) {
  Execute(script);
  const std::shared_ptr<const Result>& rows = first_rows_ ? first_rows_ : last_rows_;
  return {"SCRIPT", rows ? rows->schema() : Schema{}, rows};
}

Interpreter::Flow Interpreter::Execute(const ast::Statements& statements) {
  state_.job().CheckRunning();
  for (const ast::Statement& statement : statements) {
    if (const Flow flow = Execute(statement)) return flow;
  }
  return std::nullopt;
}

Interpreter::Flow Interpreter::Execute(const ast::Statement& statement) {
  state_.job().CheckRunning();
  PointAt(statement.position, statement.text);
  try {
    const Flow flow = Dispatch(statement);
    if (state_.job().dry_run && EndsDryRun(state_.job(), statement))
      return ast::Jump{ast::Jump::kReturn};
    const bool is_left =
        flow && flow->kind == ast::Jump::kBreak && flow->target_depth == statement.depth;
    return is_left ? std::nullopt : flow;
  } catch (const Failure&) {
    throw;
  } catch (const Error& error) {
    if (!Failure::IsCatchable(error)) throw;
    // In a dry run, NULL stands for each value that is not known, so it ends the check.
    if (state_.job().dry_run && error.message().find(" NULL") != std::string::npos) {
      return ast::Jump{ast::Jump::kReturn};
    }
    throw Failure::OfStatement(error, stack_);
  }
}

Interpreter::Flow Interpreter::Dispatch(const ast::Statement& statement) {
  Flow flow;
  Match(
      statement.node, [&](const ast::Declare& node) { Declare(node); },
      [&](const ast::SetVariables& node) { Set(node); },
      [&](const ast::SetSystemVariable& node) {
        state_.SetSystemVariable(ToLower(node.name.ToString()), ValueOf(node.value, kString));
      },
      [&](const ast::Block& node) { flow = RunBlock(node); },
      [&](const ast::Conditional& node) { flow = RunConditional(node); },
      [&](const ast::Loop& node) { flow = RunLoop(node, statement.depth); },
      [&](const ast::ForIn& node) { flow = RunForIn(node, statement.depth); },
      [&](const ast::Jump& node) { flow = node; },
      [&](const ast::Raise& node) {
        if (!state_.job().dry_run) Raise(node);
      },
      [&](const ast::CallProcedure& node) { CallProcedure(node); },
      [&](const ast::ExecuteImmediate& node) { ExecuteImmediate(node); },
      [&](const auto&) { RunSql(statement); });
  return flow;
}

void Interpreter::RunSql(const ast::Statement& statement) {
  StatementResult result =
      RunChild([&](const Context& context) { return RunSqlStatement(context, statement, state_); });
  if (statement.As<ast::Assert>() || statement.As<ast::TransactionControl>()) return;
  last_rows_ = std::move(result.rows);
  if (returns_first_query_ && !first_rows_) first_rows_ = last_rows_;
}

StatementResult Interpreter::RunChild(const std::function<StatementResult(const Context&)>& run) {
  return RunChildJob(state_.StatementContext(), stack_.back().text, state_.query_labels(),
                     ScriptStatistics(stack_, /*is_expression=*/false), run);
}

Value Interpreter::ValueOf(const ast::WrittenExpr& expression, const std::optional<Type>& type) {
  if (!expression.has_subquery) return Evaluate(state_.StatementContext(), *expression.expr, type);
  std::optional<Value> value;
  Stack stack = stack_;
  stack.back().position = expression.expr->position;
  stack.back().text = expression.text;
  RunChildJob(state_.StatementContext(), expression.text, state_.query_labels(),
              ScriptStatistics(stack, /*is_expression=*/true), [&](const Context& context) {
                value = Evaluate(context, *expression.expr, type);
                return StatementResult{"SELECT"};
              });
  return *value;
}

void Interpreter::PointAt(Position position, std::string_view text) {
  stack_.back().position = position;
  stack_.back().text = text;
}

bool Interpreter::Holds(const ast::WrittenExpr& condition) {
  PointAt(condition.expr->position, condition.text);
  return IsTrue(ValueOf(condition, kBool));
}

void Interpreter::Declare(const ast::Declare& declare) {
  std::optional<Variable> variable;
  if (declare.type) variable = Variable::OfType(*declare.type);
  if (declare.value) {
    const Value value =
        ValueOf(declare.value, variable ? std::optional(variable->type()) : std::nullopt);
    if (!variable) variable = {Value::Null(value.type())};
    variable->Assign(state_.StatementContext(), value);
  }
  for (const ast::Identifier& name : declare.names) state_.variables().Declare(name, *variable);
}

void Interpreter::Set(const ast::SetVariables& set) {
  if (!set.is_tuple) {
    Variable& variable = state_.variables().Get(set.names[0]);
    return variable.Assign(state_.StatementContext(), ValueOf(set.value, variable.type()));
  }
  std::vector<StructField> fields;
  for (const ast::Identifier& name : set.names) {
    fields.push_back({"", state_.variables().Get(name).type()});
  }
  AssignFields(set.names, ValueOf(set.value, Type::StructOf(std::move(fields))));
}

// If one assignment fails, none takes effect.
void Interpreter::AssignFields(const std::vector<ast::Identifier>& names, const Value& row) {
  std::map<Variable*, Variable> changes;
  for (size_t i = 0; i < names.size(); ++i) {
    Variable& variable = state_.variables().Get(names[i]);
    const auto [change, is_new] = changes.emplace(&variable, variable);
    if (!is_new) {
      throw error::At(names[i].position, "Cannot assign to variable {} twice in one statement",
                      names[i].name);
    }
    change->second.Assign(state_.StatementContext(),
                          row.is_null() ? Value::Null(variable.type()) : Value(row.cell()[i]));
  }
  for (auto& [variable, changed] : changes) *variable = std::move(changed);
}

}  // namespace dremlin::warehouse::script
