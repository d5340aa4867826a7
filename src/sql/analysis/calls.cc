#include "sql/analysis/calls.h"

#include "base/ascii.h"
#include "functions/library.h"
#include "functions/missing.h"
#include "functions/signature_text.h"
#include "sql/analysis/aggregates.h"
#include "sql/analysis/casts.h"
#include "sql/analysis/comparison_keys.h"
#include "sql/analysis/expression.h"
#include "sql/analysis/windows.h"
#include "sql/syntax/token.h"

namespace dremlin::sql {
namespace {

using namespace functions;

const Function& Builtin(std::string_view name) { return *Library::Builtin().Find(name); }

bool TakesAt(const Function& function, size_t index, Pattern pattern) {
  return std::ranges::any_of(function.signatures(), [&](const Signature& signature) {
    auto written =
        signature.parameters | std::views::filter(std::not_fn(IsHidden)) | std::views::drop(index);
    return !written.empty() && written.front().pattern == pattern;
  });
}

// A type such as ROUNDING_MODE exists only as a function's argument, where it is a checked string.
bool TakesEnum(const Function& function, const ast::TypeName& type) {
  return std::ranges::any_of(function.signatures(), [&](const Signature& signature) {
    return std::ranges::count(signature.parameters, ToUpper(type.name.name),
                              &Parameter::enum_name) > 0;
  });
}

Argument AnalyzeArgument(const Scope& scope, const Function& function, const ast::Argument& written,
                         size_t index) {
  const ast::Expr& expr = *written.value;
  const std::string& name = written.name.name;
  if (TakesAt(function, index, kDatePartWord) && name.empty()) {
    return {name, {plan::Null(kInt64), expr.position}, AnalyzeDatePart(expr)};
  }
  const auto* interval = expr.As<ast::Interval>();
  if (interval != nullptr && !interval->to_part && TakesAt(function, index, kIntervalWords)) {
    return {name,
            {AnalyzeIntervalCount(scope, *interval), expr.position},
            AnalyzeDatePart(interval->part),
            true};
  }
  if (index == 1 && function.name().starts_with("NORMALIZE")) {
    const auto* mode = expr.As<ast::Path>();
    if (mode == nullptr) throw error::At(expr.position, "Argument is not a valid NORMALIZE mode");
    return {name, AnalyzeLiteral({ast::Literal::kString, mode->ToString()}, expr.position)};
  }
  const auto* cast = expr.As<ast::Cast>();
  return {name,
          Analyze(scope, cast != nullptr && TakesEnum(function, cast->type) ? *cast->value : expr)};
}

// CONCAT and || take anything that can be cast to STRING.
void CastToStrings(const Scope& scope, std::vector<Argument>& arguments) {
  const auto is_other_kind = [](const Argument& argument) {
    return argument.value.type().is(kBytes) || argument.value.type().is(kArray);
  };
  if (std::ranges::any_of(arguments, is_other_kind)) return;
  for (Argument& argument : arguments) {
    Typed& value = argument.value;
    if (!value.is_untyped() && !value.type().is(kString) && CanCast(value.type(), kString)) {
      value = {Convert(scope, value.expr, kString), value.position};
    }
  }
}

Typed CallScalar(const Scope& scope, const Function& function, std::vector<Argument> arguments,
                 Position position, bool safe = false) {
  if (function.name() == "CONCAT" || function.name() == "$CONCAT") CastToStrings(scope, arguments);
  ResolvedCall call = ResolveCall(scope, function, arguments, position);
  if (ExprPtr special = SpecialForm(scope, call, position)) return {special, position};
  const ExprPtr result = WithComparisonKeys(scope, std::move(call), [&](ResolvedCall keyed) {
    return plan::Make(keyed.type, plan::Call{keyed.signature, safe}, std::move(keyed.operands));
  });
  return {result, position, function.name() == "ERROR" ? Origin::kUntyped : Origin::kComputed};
}

Error NotFound(const ast::Path& name) {
  std::vector<std::string> written;
  for (const ast::Identifier& part : name.names) written.push_back(QuoteName(part.name));
  std::vector<std::string> known;
  for (const Function& function : Library::Builtin().functions()) {
    if (!function.name().starts_with('$')) known.push_back(ToLower(function.name()));
  }
  return error::At(name.position(), "Function not found: {}{}", fmt::join(written, "."),
                   Suggestion(name.ToString(), known));
}

}  // namespace

std::vector<Argument> AnalyzeArguments(const Scope& scope, const Function& function,
                                       const ast::Call& call) {
  std::vector<Argument> arguments;
  for (const ast::Argument& written : call.arguments) {
    if (!written.name && !arguments.empty() && !arguments.back().name.empty()) {
      throw error::At(written.value->position,
                      "Call to function {} must not specify positional arguments after named "
                      "arguments",
                      function.name());
    }
    arguments.push_back(AnalyzeArgument(scope, function, written, arguments.size()));
  }
  return arguments;
}

void CheckModifiers(const ast::Call& call, std::string_view name, bool is_aggregate,
                    const std::function<bool(Trait)>& has) {
  const auto refuse = [&](bool is_refused, std::string_view clause) {
    if (!is_refused) return;
    throw error::At(call.name.position(), "Function {} does not support {}{}", name, clause,
                    call.over ? " with OVER" : "");
  };
  refuse(call.is_star && name != "COUNT(*)", "the argument *");
  refuse(call.distinct && !has(kDistinct), "DISTINCT");
  refuse(call.null_handling != ast::NullHandling::kDefault && !has(kNullHandling),
         "IGNORE NULLS or RESPECT NULLS");
  refuse(call.having && (!is_aggregate || call.over), "HAVING MAX or HAVING MIN");
  refuse(!call.group_by.empty() && (!is_aggregate || call.over), "GROUP BY in arguments");
  refuse(!call.order_by.empty() && (!has(kOrderAndLimit) || call.over), "ORDER BY in arguments");
  refuse(call.limit && (!has(kOrderAndLimit) || call.over), "LIMIT in arguments");
}

ExprPtr WithComparisonKeys(const Scope& scope, ResolvedCall call,
                           const std::function<ExprPtr(ResolvedCall)>& make) {
  const Signature& signature = *call.signature;
  if (!signature.function->has(kComparesT1) || !NeedsKey(call.operands[0]->type)) {
    return make(std::move(call));
  }
  // A value that may be returned travels behind its key.
  const Pattern result = signature.result.pattern;
  const bool returns_t1 = result == kT1 || result == kArrayOfT1;
  if (signature.result_type != nullptr) {
    if (!call.operands[0]->type.HasCollation()) return make(std::move(call));
    throw error::InvalidQuery("Collation is not supported on the arguments of {}",
                              signature.function->name());
  }
  const auto pair = [&](const ExprPtr& value) {
    const ExprPtr both = plan::StructOf({KeyOf(scope, value), value});
    return plan::If(plan::IsNull(value), plan::Null(both->type), both);
  };
  for (size_t i = 0; i < call.operands.size(); ++i) {
    ExprPtr& operand = call.operands[i];
    if (call.patterns[i] != kT1 && call.patterns[i] != kArrayOfT1) continue;
    operand = returns_t1 ? plan::Bind(scope.columns(), operand, pair) : KeyOf(scope, operand);
  }
  if (!returns_t1) return make(std::move(call));
  call.type = result == kT1 ? call.operands[0]->type : Type::ArrayOf(call.operands[0]->type);
  const auto unpair = [](const ExprPtr& both) { return plan::Field(both, 1); };
  const ExprPtr paired = make(std::move(call));
  return result == kT1 ? unpair(paired) : plan::Transform(scope.columns(), paired, unpair);
}

Typed AnalyzeCall(const Scope& scope, const ast::Call& call) {
  const Position position = call.name.position();
  if (scope.own_calls != nullptr) {
    if (std::optional<Typed> own = (*scope.own_calls)(scope, call)) return *own;
  }
  ast::Path name = call.name;
  const bool safe = name.names.size() > 1 && EqualsIgnoreCase(name.names[0].name, "SAFE");
  if (safe) name.names.erase(name.names.begin());

  const std::string text = name.ToString();
  const Function* function = text.starts_with('$') ? nullptr : Library::Builtin().Find(text);
  // A temporary function hides a built-in one.
  if (function == nullptr || name.names.size() == 1) {
    if (std::optional<Typed> result = AnalyzeRoutineCall(scope, call, name, safe)) return *result;
  }
  if (function == nullptr) {
    RefuseIfMissing(text);
    throw NotFound(name);
  }
  if (call.is_star && function->name() == "COUNT") function = &Builtin("$COUNT_STAR");

  const FunctionKind kind = function->kind();
  CheckModifiers(call, DisplayName(*function), kind == FunctionKind::kAggregate,
                 [&](Trait trait) { return function->has(trait); });
  if (safe && kind != FunctionKind::kScalar) {
    throw error::At(position, "SAFE with function {} is not supported", ToLower(function->name()));
  }
  if (call.over || kind == FunctionKind::kWindow) return AnalyzeWindowCall(scope, *function, call);
  if (kind == FunctionKind::kAggregate) return AnalyzeAggregateCall(scope, *function, call);
  return CallScalar(scope, *function, AnalyzeArguments(scope, *function, call), position, safe);
}

Typed CallBuiltin(const Scope& scope, std::string_view function, std::vector<Typed> arguments,
                  Position position) {
  std::vector<Argument> unnamed;
  for (Typed& value : arguments) unnamed.push_back({"", std::move(value)});
  return CallScalar(scope, Builtin(function), std::move(unnamed), position);
}

Typed AnalyzeExtract(const Scope& scope, const ast::Extract& extract, Position position) {
  const DatePart part = AnalyzeDatePart(*extract.part);
  std::string function = "$EXTRACT";
  std::vector<Argument> arguments{{"", Analyze(scope, *extract.value)}};
  if (arguments[0].value.type().is(kString)) {
    throw error::At(position, "EXTRACT does not support STRING arguments");
  }
  if (part >= DatePart::kDate) {
    function += fmt::format("_{}", DatePartName(part));
  } else {
    arguments.push_back({"", {plan::Null(kInt64), extract.part->position}, part});
  }
  if (extract.zone) arguments.push_back({"", Analyze(scope, *extract.zone)});
  return CallScalar(scope, Builtin(function), std::move(arguments), position);
}

}  // namespace dremlin::sql
