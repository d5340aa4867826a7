// CALL and EXECUTE IMMEDIATE, which run other text with variables and parameters of its own.
#include "base/ascii.h"
#include "base/limits.h"
#include "sql/syntax/script_parser.h"
#include "warehouse/query/result.h"
#include "warehouse/script/interpreter.h"
#include "warehouse/script/sql_statement.h"
#include "warehouse/script/system_procedures.h"

namespace dremlin::warehouse::script {
namespace {

using ArgumentMode = RoutineArgument::Mode;

bool IsOutput(const RoutineArgument& argument) {
  return argument.mode == ArgumentMode::kOut || argument.mode == ArgumentMode::kInOut;
}

const ast::Identifier* VariableName(const ast::WrittenExpr& expression) {
  const auto* path = expression.expr->As<ast::Path>();
  return path && path->names.size() == 1 ? path->names.data() : nullptr;
}

ast::Statements ParseDynamicSql(const Value& text) {
  if (text.is_null()) throw error::InvalidQuery("EXECUTE IMMEDIATE sql string cannot be NULL");
  if (text.As<std::string_view>().size() > limits::kMaxQueryBytes) {
    throw error::InvalidQuery("EXECUTE IMMEDIATE sql string is longer than {} bytes",
                              limits::kMaxQueryBytes);
  }
  ast::Statements statements;
  try {
    statements = sql::ParseScript(text.As<std::string_view>());
  } catch (const Error& cause) {
    throw error::Of(cause.reason(), "Invalid EXECUTE IMMEDIATE sql string `{:.200}`, {}",
                    text.As<std::string_view>(), cause.message());
  }
  const auto is_allowed = [](const ast::Statement& statement) {
    return IsSqlStatement(statement) || statement.As<ast::CallProcedure>() ||
           statement.As<ast::SetSystemVariable>();
  };
  if (!std::ranges::all_of(statements, is_allowed)) {
    throw error::InvalidQuery(
        "SQL created by EXECUTE IMMEDIATE contains an unsupported statement type");
  }
  return statements;
}

// A query with no row gives NULL.
Value OnlyRow(const Result* rows, size_t variables) {
  if (!rows) throw error::InvalidQuery("EXECUTE IMMEDIATE ... INTO needs a query");
  if (rows->schema().size() != variables) {
    throw error::InvalidQuery(
        "EXECUTE IMMEDIATE ... INTO names {} variables, but the query has {} columns", variables,
        rows->schema().size());
  }
  if (rows->rows() > 1)
    throw error::InvalidQuery("EXECUTE IMMEDIATE ... INTO got more than one row");
  Value value = Value::Null(RowType(rows->schema()));
  rows->VisitRows(0, [&](const Batch& batch, size_t row) {
    value = RowValue(value.type(), batch.columns(), row);
    return false;
  });
  return value;
}

}  // namespace

// Gives the state other locals and the stack another frame, for as long as it lives. The locals
// are handed back at the end.
class Interpreter::Call {
 public:
  Call(Interpreter& interpreter, State::Locals& locals, std::string procedure)
      : interpreter_(interpreter), locals_(locals) {
    if (interpreter.stack_.size() > limits::kMaxScriptNesting) {
      throw error::InvalidQuery(
          "Out of stack space due to deeply nested procedure calls: at most {} are allowed",
          limits::kMaxScriptNesting);
    }
    interpreter.stack_.push_back({.procedure = std::move(procedure)});
    std::swap(interpreter.state_.locals(), locals);
  }
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  ~Call() {
    interpreter_.stack_.pop_back();
    std::swap(interpreter_.state_.locals(), locals_);
  }

 private:
  Interpreter& interpreter_;
  State::Locals& locals_;
};

void Interpreter::CallProcedure(const ast::CallProcedure& call) {
  if (IsSystemProcedure(call.name)) {
    std::vector<Value> arguments;
    for (const ast::WrittenExpr& argument : call.arguments) {
      arguments.push_back(ValueOf(argument, kString));
    }
    return CallSystemProcedure(state_.StatementContext(), call.name, arguments);
  }
  const Context context = state_.StatementContext();
  const RoutinePtr procedure =
      context.catalog().FindRoutine(context.ResolveRoutineName(call.name.ResourceParts()));
  if (!procedure || procedure->kind != RoutineKind::kProcedure) {
    throw error::At(call.name.position(), "Procedure not found: {}", call.name.ToString());
  }
  State::Locals locals = BindArguments(*procedure, call);
  if (context.dry_run) return;
  const auto& [project, dataset, name] = procedure->name;
  {
    const Call active(*this, locals, fmt::format("{}.{}.{}", project, dataset, name));
    Execute(BodyOf(procedure));
  }
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    const RoutineArgument& argument = procedure->arguments[i];
    if (!IsOutput(argument)) continue;
    state_.variables()
        .Get(*VariableName(call.arguments[i]))
        .Assign(context, locals.variables.Find(argument.name)->value);
  }
}

State::Locals Interpreter::BindArguments(const Routine& procedure, const ast::CallProcedure& call) {
  if (call.arguments.size() != procedure.arguments.size()) {
    throw error::At(call.name.position(), "Procedure {} expects {} arguments, but {} were provided",
                    call.name.ToString(), procedure.arguments.size(), call.arguments.size());
  }
  State::Locals locals{.project = procedure.name.project};
  std::set<const Variable*> outputs;
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    const RoutineArgument& argument = procedure.arguments[i];
    const ast::WrittenExpr& given = call.arguments[i];
    const ast::Identifier* name = VariableName(given);
    if (IsOutput(argument) && (!name || !outputs.insert(&state_.variables().Get(*name)).second)) {
      throw error::At(given.expr->position,
                      "Argument {} of procedure {} is an output, and needs a variable of its own",
                      argument.name, call.name.ToString());
    }
    const Value value =
        argument.mode == ArgumentMode::kOut
            ? Value::Null(argument.type.value_or(state_.variables().Get(*name).type()))
            : ValueOf(given, argument.type);
    locals.variables.Declare({argument.name}, {value});
  }
  return locals;
}

const ast::Statement& Interpreter::BodyOf(const RoutinePtr& procedure) {
  auto found = bodies_.find(procedure);
  if (found == bodies_.end()) {
    found = bodies_.emplace(procedure, sql::ParseProcedureText(procedure->body)).first;
  }
  return found->second;
}

void Interpreter::ExecuteImmediate(const ast::ExecuteImmediate& execute) {
  const Value text = ValueOf(execute.sql, kString);
  State::Locals locals = BindParameters(execute);
  for (const ast::Identifier& name : execute.into) state_.variables().Get(name);
  if (state_.job().dry_run) return;
  const ast::Statements statements = ParseDynamicSql(text);
  {
    const Call active(*this, locals, "");
    Execute(statements);
  }
  if (execute.into.empty()) return;
  const bool is_query = statements.back().As<ast::QueryPtr>() != nullptr;
  AssignFields(execute.into, OnlyRow(is_query ? last_rows_.get() : nullptr, execute.into.size()));
}

// A variable that is given no name serves both by position and under its own name.
State::Locals Interpreter::BindParameters(const ast::ExecuteImmediate& execute) {
  std::vector<QueryParameter> positional;
  std::vector<QueryParameter> named;
  std::set<std::string> aliases;
  for (const auto& [expression, alias] : execute.parameters) {
    const Value value = ValueOf(expression, std::nullopt);
    if (alias && !aliases.insert(ToLower(alias.name)).second) {
      throw error::At(alias.position, "Duplicate parameter name {} in USING", alias.name);
    }
    if (!alias) positional.push_back({"", value});
    if (const ast::Identifier* name = alias ? &alias : VariableName(expression)) {
      named.push_back({name->name, value});
    }
  }
  positional.insert(positional.end(), named.begin(), named.end());
  return {.parameters = std::make_shared<const std::vector<QueryParameter>>(std::move(positional)),
          .project = state_.locals().project};
}

}  // namespace dremlin::warehouse::script
