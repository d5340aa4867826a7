#include "sql/analysis/javascript.h"

#include "base/limits.h"
#include "functions/javascript/calls.h"
#include "js/function.h"
#include "sql/analysis/aggregates.h"
#include "sql/analysis/comparison_keys.h"

namespace dremlin::sql {
namespace {

bool HasConstant(const Routine& routine) {
  return !routine.arguments.empty() && routine.arguments.back().not_aggregate;
}

js::Definition DefinitionOf(const Scope& scope, const Routine& routine) {
  using Kind = js::Definition::Kind;
  js::Definition definition{
      .kind = routine.kind == RoutineKind::kAggregateFunction ? Kind::kAggregate : Kind::kScalar,
      .has_constant = HasConstant(routine),
      .result = Field::Of("", *routine.return_type)};
  for (const RoutineArgument& argument : routine.arguments) {
    definition.arguments.push_back(Field::Of(argument.name, *argument.type));
  }
  definition.body = {
      fmt::format("{}({})", routine.name.routine, fmt::join(TypesOf(definition.arguments), ", ")),
      routine.body};
  for (const std::string& uri : routine.imported_libraries) {
    definition.libraries.push_back({uri, scope.environment->ReadCode(uri)});
  }
  return definition;
}

std::shared_ptr<const js::Function> FunctionOf(const Scope& scope, const Routine& routine) {
  const RoutineName& name = routine.name;
  return JavaScriptFunction(scope,
                            fmt::format("{}.{}.{}", name.project, name.dataset, name.routine),
                            [&] { return DefinitionOf(scope, routine); });
}

// The rows that the call sees, or null for all.
ExprPtr FilterOf(const Scope& scope, const ast::Call& call, const Exprs& arguments) {
  Exprs conditions;
  if (call.null_handling == ast::NullHandling::kIgnore) {
    conditions.push_back(plan::IsNotNull(arguments[0]));
  }
  if (scope.aggregates->input_rule) {
    const ExprPtr filter =
        scope.aggregates
            ->input_rule(plan::FreeColumns(plan::StructOf(arguments)), call.name.position())
            .filter;
    if (filter) conditions.push_back(filter);
  }
  return conditions.empty() ? nullptr : plan::And(conditions);
}

}  // namespace

void CheckJavaScriptRoutine(const Routine& routine) {
  if (routine.kind == RoutineKind::kTableFunction || routine.kind == RoutineKind::kProcedure) {
    throw error::InvalidQuery("Only scalar and aggregate functions can be written in JavaScript");
  }
  const auto check_size = [&](size_t size, size_t limit, std::string_view unit) {
    if (size <= limit) return;
    throw error::InvalidQuery("The JavaScript function {} has {} {}; the limit is {}",
                              routine.name.routine, size, unit, limit);
  };
  check_size(routine.arguments.size(), limits::kMaxJavaScriptArguments, "arguments");
  check_size(routine.imported_libraries.size(), limits::kMaxCodeFiles, "libraries");
  check_size(routine.body.size(), limits::kMaxInlineCodeBytes, "bytes of inline code");
  const auto check_type = [](const Type& type) {
    if (js::IsSupported(type)) return;
    throw error::InvalidQuery("Type {} is not supported in JavaScript functions", type);
  };
  check_type(*routine.return_type);
  for (const RoutineArgument& argument : routine.arguments) {
    check_type(*argument.type);
    if (argument.not_aggregate && &argument != &routine.arguments.back()) {
      throw error::InvalidQuery(
          "Only the last argument of a JavaScript aggregate function can be NOT AGGREGATE");
    }
  }
  for (const std::string& uri : routine.imported_libraries) {
    if (uri.starts_with("gs://")) continue;
    throw error::InvalidQuery("A JavaScript library must be a gs:// URI: {}", uri);
  }
}

ExprPtr CallJavaScript(const Scope& scope, const Routine& routine, Exprs arguments) {
  return plan::Make(*routine.return_type,
                    plan::Call{&functions::JavaScriptCall(), false, FunctionOf(scope, routine)},
                    std::move(arguments));
}

ExprPtr CallJavaScriptAggregate(const Scope& scope, const Routine& routine, const ast::Call& call,
                                Exprs arguments) {
  if (call.having || !call.group_by.empty()) {
    throw error::Unsupported("HAVING and GROUP BY in a call of a JavaScript aggregate function");
  }
  if (!HasConstant(routine)) arguments.push_back(plan::Null(kBool));
  if (call.distinct && std::ranges::any_of(arguments, [](auto& a) { return NeedsKey(a->type); })) {
    throw error::Unsupported("DISTINCT over this type in a JavaScript aggregate function");
  }
  const auto function = FunctionOf(scope, routine);
  const ExprPtr groups = scope.aggregates->Add(scope,
                                               {.signature = &functions::JavaScriptGather(),
                                                .arguments = arguments,
                                                .distinct = call.distinct,
                                                .filter = FilterOf(scope, call, arguments),
                                                .user_function = function},
                                               kBytes);
  return plan::Make(*routine.return_type,
                    plan::Call{&functions::JavaScriptFinish(), false, function},
                    {groups, arguments.back()});
}

std::shared_ptr<const js::Function> JavaScriptFunction(
    const Scope& scope, const std::string& key, const std::function<js::Definition()>& define) {
  std::shared_ptr<js::Session>& session = scope.statement->javascript;
  if (!session) session = std::make_shared<js::Session>();
  scope.statement->is_repeatable = false;
  std::weak_ptr<const js::Function>& known = session->FunctionNamed(key);
  std::shared_ptr<const js::Function> function = known.lock();
  if (!function) known = function = std::make_shared<const js::Function>(session, define());
  return function;
}

}  // namespace dremlin::sql
