#include "sql/analysis/scope.h"

#include "base/ascii.h"
#include "base/limits.h"
#include "sql/plan/folding.h"
#include "sql/rewrite/rewrite.h"

namespace dremlin::sql {
namespace {

struct Resolution {
  ExprPtr value;
  size_t names_used = 1;
};

// Several select items may have one alias as long as they are the same value.
ExprPtr FindAlias(const Names& aliases, const ast::Identifier& name) {
  ExprPtr found;
  for (const size_t index : IndexesOf(aliases.columns, name.name)) {
    const ExprPtr& value = aliases.columns[index].value;
    if (found && !plan::AreSame(found, value)) {
      throw error::At(name.position, "Column name {} is ambiguous", name.name);
    }
    found = value;
  }
  return found;
}

Resolution FindIn(const Names& names, const ast::Path& path) {
  const Names* table = names.FindRange(path.names[0].name);
  if (table == nullptr) return {names.FindColumn(path.names[0])};
  if (path.names.size() == 1 || table->row_value) return {table->Row()};
  if (ExprPtr column = table->FindColumn(path.names[1])) return {column, 2};
  throw error::At(path.names[1].position, "Name {} not found inside {}", path.names[1].name,
                  path.names[0].name);
}

Resolution FindStart(const Scope& scope, const ast::Path& path) {
  const ast::Identifier& first = path.names[0];
  for (const Scope* level = &scope; level != nullptr; level = level->outer) {
    if (level->names == nullptr) continue;
    const bool names_table = path.names.size() > 1 && level->names->FindRange(first.name);
    if (level->aliases != nullptr && !names_table) {
      if (ExprPtr value = FindAlias(*level->aliases, first)) return {value};
    }
    if (Resolution found = FindIn(*level->names, path); found.value) return found;
  }
  if (scope.arguments != nullptr) {
    if (ExprPtr argument = scope.arguments->FindColumn(first)) return {argument};
  }
  const std::optional<Value> variable = scope.environment->FindVariable(first.name);
  return {variable ? plan::Constant(*variable) : nullptr};
}

std::vector<std::string> VisibleNames(const Scope& scope) {
  std::vector<std::string> visible;
  for (const Scope* level = &scope; level != nullptr; level = level->outer) {
    for (const Names* names : {level->aliases, level->names, level->arguments}) {
      if (names == nullptr) continue;
      for (const NamedValue& column : names->columns) visible.push_back(column.name);
      for (const RangeVariable& range : names->ranges) visible.push_back(range.name);
    }
  }
  return visible;
}

}  // namespace

Scope Scope::Inner(const Names& visible, std::string_view clause_name) const {
  Scope inner = Uncorrelated();
  inner.names = &visible;
  inner.outer = this;
  inner.clause = clause_name;
  return inner;
}

Scope Scope::Uncorrelated() const {
  return {.statement = statement,
          .environment = environment,
          .view_depth = view_depth,
          .routine_depth = routine_depth,
          .arguments = arguments,
          .named_queries = named_queries};
}

Scope Scope::WithoutVariables() const {
  return names_are_variables ? outer->WithoutVariables() : *this;
}

Scope Scope::Body(const Environment* body_environment) const {
  if (++statement->expansions > limits::kMaxExpansions) {
    throw error::ResourcesExceeded(fmt::format(
        "The query uses views and SQL functions more than {} times", limits::kMaxExpansions));
  }
  return {statement, body_environment != nullptr ? body_environment : environment, view_depth,
          routine_depth};
}

void NoteMention(const Scope& scope, const ExprPtr& value, std::string name, Position position) {
  if (scope.in_aggregate) return;
  if (const auto* column = value->As<plan::Column>()) {
    scope.statement->mentions.push_back({column->id, std::move(name), position});
  } else {
    for (const ExprPtr& operand : value->operands) NoteMention(scope, operand, name, position);
  }
}

ExprPtr FindPath(const Scope& scope, const ast::Path& path) {
  auto [value, names_used] = FindStart(scope, path);
  if (!value) return nullptr;
  for (const ast::Identifier& field : path.names | std::views::drop(names_used)) {
    value = AccessField(value, field);
  }
  NoteMention(scope, value, (path.names.size() == 1 ? "column " : "") + path.ToString(),
              path.position());
  return value;
}

ExprPtr ResolvePath(const Scope& scope, const ast::Path& path) {
  if (ExprPtr value = FindPath(scope, path)) return value;
  const std::string& name = path.names[0].name;
  throw error::At(path.position(), "Unrecognized name: {}{}", name,
                  Suggestion(name, VisibleNames(scope)));
}

const Names* FindRangeVariable(const Scope& scope, const ast::Identifier& name) {
  for (const Scope* level = &scope; level != nullptr; level = level->outer) {
    if (level->names == nullptr) continue;
    if (const Names* table = level->names->FindRange(name.name)) return table;
    if (level->names->FindColumn(name)) break;
  }
  return nullptr;
}

ExprPtr AccessField(const ExprPtr& value, const ast::Identifier& field) {
  const Type& type = value->type;
  if (type.is(kJson)) {
    return plan::Builtin("$JSON_SUBSCRIPT", {value, plan::Constant(Value::String(field.name))});
  }
  if (!type.is(kStruct)) {
    throw error::At(field.position, "Cannot access field {} on a value with type {}", field.name,
                    type);
  }
  ExprPtr found;
  for (size_t i = 0; i < type.fields().size(); ++i) {
    if (!EqualsIgnoreCase(type.fields()[i].name, field.name)) continue;
    if (found) throw error::At(field.position, "Struct field name {} is ambiguous", field.name);
    found = plan::Field(value, i);
  }
  if (found) return found;
  throw error::At(field.position, "Field name {} does not exist in {}", field.name, type);
}

std::string Suggestion(std::string_view written, const std::vector<std::string>& candidates) {
  if (written.size() < 3 || written.size() > limits::kMaxColumnNameLength) return "";
  const auto lower = [](std::string_view text) {
    return plan::Constant(Value::String(ToLower(text)));
  };
  auto nearest = static_cast<int64_t>(written.size() / 6 + 3);
  std::string suggestion;
  for (const std::string& candidate : candidates) {
    const ExprPtr edits =
        plan::Builtin("EDIT_DISTANCE", {lower(written), lower(candidate), plan::Int64(nearest)});
    const auto distance = edits->As<Value>()->As<int64_t>();
    if (distance < nearest && static_cast<size_t>(distance) * 2 <= written.size()) {
      nearest = distance;
      suggestion = fmt::format("; Did you mean {}?", candidate);
    }
  }
  return suggestion;
}

bool IsConstant(const Scope& scope, const ExprPtr& expr) {
  return !plan::HasSubquery(expr) && !plan::IsVolatile(expr) &&
         plan::Includes(scope.statement->unknown_constants, plan::FreeColumns(expr));
}

std::optional<Value> ConstantValue(const Scope& scope, const ExprPtr& constant) {
  if (const Value* value = constant->As<Value>()) return *value;
  if (!plan::FreeColumns(constant).empty()) return std::nullopt;
  const plan::Column column = scope.columns().New(constant->type);
  return scope.environment->Evaluate(
      Rewrite({plan::Extend(plan::OneRow(), {{column, constant}}), {column}}, scope.columns()));
}

}  // namespace dremlin::sql
