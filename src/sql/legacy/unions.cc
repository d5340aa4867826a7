// The comma of a legacy FROM clause.
#include "base/ascii.h"
#include "sql/analysis/casts.h"
#include "sql/analysis/query.h"
#include "sql/legacy/nesting.h"
#include "sql/legacy/query.h"
#include "sql/legacy/typing.h"

namespace dremlin::sql::legacy {
namespace {

std::optional<size_t> FieldNamed(const std::vector<StructField>& fields, std::string_view name) {
  for (size_t i = 0; i < fields.size(); ++i) {
    if (EqualsIgnoreCase(fields[i].name, name)) return i;
  }
  return std::nullopt;
}

// A type that holds the values of both. Records get the fields of both.
Type Merged(const Type& a, const Type& b, const std::string& name) {
  if (a == b) return a;
  if (a.is(kArray) && b.is(kArray)) return Type::ArrayOf(Merged(a.element(), b.element(), name));
  if (a.is_number() && b.is_number() && IsNative(a) && IsNative(b)) return kFloat64;
  if (!a.is(kStruct) || !b.is(kStruct)) {
    throw error::InvalidQuery("Incompatible types in union. Field '{}' is {} and {}", name, a, b);
  }
  std::vector<StructField> fields = a.fields();
  for (const StructField& field : b.fields()) {
    if (const std::optional<size_t> known = FieldNamed(fields, field.name)) {
      fields[*known].type = Merged(fields[*known].type, field.type, name + '.' + field.name);
    } else {
      fields.push_back(field);
    }
  }
  return Type::StructOf(std::move(fields));
}

bool IsNullConstant(const ExprPtr& value) {
  return value->As<Value>() != nullptr && value->As<Value>()->is_null();
}

ExprPtr Widened(const Scope& scope, const ExprPtr& value, const Type& type) {
  if (IsNullConstant(value)) return plan::Null(type);
  if (value->type == type) return value;
  if (type.is(kArray)) {
    return plan::Transform(scope.columns(), value, [&](const ExprPtr& element) {
      return Widened(scope, element, type.element());
    });
  }
  if (!type.is(kStruct)) return Convert(scope, value, type);
  return plan::Bind(scope.columns(), value, [&](const ExprPtr& record) {
    Exprs fields;
    for (const auto& [name, field_type] : type.fields()) {
      const std::optional<size_t> index = FieldNamed(record->type.fields(), name);
      fields.push_back(index ? Widened(scope, plan::Field(record, *index), field_type)
                             : plan::Null(field_type));
    }
    return plan::If(plan::IsNull(record), plan::Null(type),
                    plan::Make(type, plan::Operator::kMakeStruct, std::move(fields)));
  });
}

void WidenColumns(const Scope& scope, std::vector<SetInput>& inputs) {
  std::unordered_map<std::string, Type> types;
  for (const SetInput& input : inputs) {
    for (const NamedValue& column : input.rows.names.columns) {
      if (IsNullConstant(column.value)) continue;
      Type& type = types.try_emplace(ToLower(column.name), column.value->type).first->second;
      type = Merged(type, column.value->type, column.name);
    }
  }
  for (SetInput& input : inputs) {
    for (NamedValue& column : input.rows.names.columns) {
      const Type& type = types.try_emplace(ToLower(column.name), column.value->type).first->second;
      column.value = Widened(scope, column.value, type);
    }
  }
}

void AddMissing(std::vector<std::string>& names, const std::vector<std::string>& more) {
  for (const std::string& name : more) {
    if (std::ranges::count(names, name) == 0) names.push_back(name);
  }
}

}  // namespace

Records Unite(const Scope& scope, std::vector<Records> tables, Position position) {
  if (tables.size() > kMaxUnionTables) {
    throw error::At(position, "A union may have at most {} tables", kMaxUnionTables);
  }
  if (tables.size() == 1) return std::move(tables[0]);
  std::vector<SetInput> inputs;
  std::unordered_map<std::string, Leaf> originals;
  for (Records& table : tables) {
    FlattenSharedFields(table);
    inputs.push_back({{table.relation, {NestLeaves(scope, table, table.leaves)}}, position});
    for (const Leaf& leaf : table.leaves) {
      Leaf& original = originals.try_emplace(ToLower(leaf.name), leaf).first->second;
      AddMissing(original.other_names, leaf.other_names);
      AddMissing(original.tables, leaf.tables);
    }
  }
  WidenColumns(scope, inputs);
  Records united =
      OpenColumns(scope, Combine(scope, {.matching = ast::SetOperator::kFull}, std::move(inputs)));
  for (Leaf& leaf : united.leaves) {
    Leaf& original = originals.at(ToLower(leaf.name));
    original.value = leaf.value;
    leaf = std::move(original);
  }
  return united;
}

}  // namespace dremlin::sql::legacy
