// ALTER for tables, their columns and keys, and views.
#include "base/ascii.h"
#include "catalog/table_rules.h"
#include "warehouse/ddl/definition_text.h"
#include "warehouse/ddl/options.h"
#include "warehouse/ddl/statements.h"
#include "warehouse/ddl/table_clauses.h"

namespace dremlin::warehouse::ddl {
namespace {

using ast::AlterAction;

bool Lists(const std::vector<std::string>& names, std::string_view column) {
  return std::ranges::any_of(names,
                             [&](const auto& name) { return EqualsIgnoreCase(name, column); });
}

// A column that the table's definition names cannot be dropped, renamed or given another type.
void CheckUnreferenced(const Table& table, const ast::Identifier& column, std::string_view verb) {
  const auto refuse_if = [&](bool is_used, std::string_view use) {
    if (is_used) throw error::At(column.position, "Cannot {} {} column {}", verb, use, column.name);
  };
  refuse_if(EqualsIgnoreCase(PartitionColumn(table.partitioning), column.name), "partitioning");
  refuse_if(Lists(table.clustering, column.name), "clustering");
  refuse_if(Lists(table.primary_key, column.name), "primary key");
  for (const ForeignKey& key : table.foreign_keys) {
    refuse_if(Lists(key.columns, column.name), "foreign key");
  }
  for (const Index& index : table.indexes) refuse_if(Lists(index.columns, column.name), "indexed");
}

void CheckNoRowAccessPolicy(const Table& table, Position position) {
  if (!table.row_access_policies.empty()) {
    throw error::At(position, "Cannot drop or rename a column of {}, which has row access policies",
                    table.name.ToString());
  }
}

// Whether every value of the one type is a value of the other.
bool Widens(const Field& from, const Field& to) {
  if ((from.mode == Mode::kRepeated) != (to.mode == Mode::kRepeated)) return false;
  const bool are_numbers = Type(from.kind).is_number() && Type(to.kind).is_number();
  if (are_numbers ? from.kind > to.kind : from.kind != to.kind) return false;
  return from.range_element == to.range_element && HasWiderParameters(from, to) &&
         std::ranges::equal(from.fields, to.fields, [](const Field& a, const Field& b) {
           return EqualsIgnoreCase(a.name, b.name) && Widens(a, b);
         });
}

void TakeType(Field& field, const Field& type) {
  field.kind = type.kind;
  field.max_length = type.max_length;
  field.precision = type.precision;
  field.scale = type.scale;
  if (field.kind == kFloat64) field.rounding_mode = RoundingMode::kUnspecified;
  for (size_t i = 0; i < field.fields.size(); ++i) TakeType(field.fields[i], type.fields[i]);
}

void SetType(const Context& context, const ast::ColumnDefinition& column, const Table& table,
             Field& field) {
  const Field type = FieldOf(context, column, table);
  if (!Widens(field, type)) {
    throw error::At(column.type.name.position,
                    "ALTER TABLE ALTER COLUMN SET DATA TYPE requires that the existing column type "
                    "({}) is assignable to the new type ({})",
                    TypeText(field), TypeText(type));
  }
  if (column.type.collation && type.case_insensitive != field.case_insensitive) {
    throw error::At(column.name.position, "Cannot change the collation of column {}", field.name);
  }
  if (type.kind != field.kind) CheckUnreferenced(table, column.name, "change the type of");
  TakeType(field, type);
}

void AddColumn(const Context& context, const AlterAction& action, Table& table) {
  const ast::ColumnDefinition& column = action.column;
  if (FindField(table.schema, column.name.name)) {
    if (action.may_skip) return;
    throw error::At(column.name.position, "Column already exists: {}", column.name.name);
  }
  if (column.not_null) {
    throw error::At(column.name.position, "Cannot add required fields to an existing schema.");
  }
  if (column.default_value) {
    throw error::At(column.name.position,
                    "Add field with default value to an existing table schema is not supported. "
                    "Add the column, then use ALTER COLUMN SET DEFAULT and UPDATE");
  }
  table.AddColumn(FieldOf(context, column, table));
}

void DropColumn(const AlterAction& action, size_t index, Table& table) {
  CheckUnreferenced(table, action.column.name, "drop");
  CheckNoRowAccessPolicy(table, action.position);
  table.DropColumn(index);
}

void RenameColumn(const AlterAction& action, size_t index, Table& table) {
  const ast::Identifier& name = action.new_name.names[0];
  CheckUnreferenced(table, action.column.name, "rename");
  CheckNoRowAccessPolicy(table, action.position);
  if (FindField(table.schema, name.name).value_or(index) != index) {
    throw error::At(name.position, "Column already exists: {}", name.name);
  }
  table.schema[index].name = name.name;
}

void ChangeColumn(const Context& context, const AlterAction& action, Table& table) {
  if (action.may_skip && !FindField(table.schema, action.column.name.name)) return;
  const size_t index = ColumnIndex(table, action.column.name);
  Field& field = table.schema[index];
  switch (action.kind) {
    case AlterAction::kDropColumn:
      return DropColumn(action, index, table);
    case AlterAction::kRenameColumn:
      return RenameColumn(action, index, table);
    case AlterAction::kSetColumnType:
      return SetType(context, action.column, table, field);
    case AlterAction::kSetColumnDefault:
      field.default_expression = CheckedDefault(context, action.column.default_value, field);
      return;
    case AlterAction::kDropColumnDefault:
      return field.default_expression.clear();
    case AlterAction::kDropNotNull:
      if (field.mode != Mode::kRequired) {
        throw error::At(action.column.name.position,
                        "Column {} does not have a NOT NULL constraint", field.name);
      }
      field.mode = Mode::kNullable;
      return;
    default:
      return ApplyOptions(context, action.column.options, field);
  }
}

void DropKey(const AlterAction& action, Table& table) {
  const std::string& name = action.column.name.name;
  const bool found = action.kind == AlterAction::kDropPrimaryKey
                         ? !std::exchange(table.primary_key, {}).empty()
                         : std::erase_if(table.foreign_keys,
                                         [&](const auto& key) { return key.name == name; }) > 0;
  if (!found && !action.may_skip) {
    throw error::At(action.position, "Table {} has no {}", table.name.ToString(),
                    name.empty() ? "primary key" : "constraint " + name);
  }
}

void Apply(const Context& context, const AlterAction& action, Table& table) {
  if (action.kind == AlterAction::kSetOptions) return ApplyOptions(context, action.options, table);
  if (action.kind != AlterAction::kSetColumnOptions && table.kind != TableKind::kTable) {
    throw WrongKind(table);
  }
  switch (action.kind) {
    case AlterAction::kSetDefaultCollation:
      table.default_collation = action.collation;
      return;
    case AlterAction::kAddKey:
      return AddKey(context, action.key, table);
    case AlterAction::kDropPrimaryKey:
    case AlterAction::kDropConstraint:
      return DropKey(action, table);
    case AlterAction::kAddColumn:
      return AddColumn(context, action, table);
    default:
      return ChangeColumn(context, action, table);
  }
}

TableName Rename(const Context& context, const Table& table, const ast::Path& path) {
  const std::vector<std::string> parts = path.ResourceParts();
  if (parts.size() > 1) {
    throw error::At(path.position(), "ALTER TABLE RENAME TO takes a name without a dataset, not {}",
                    path.ToString());
  }
  if (table.kind != TableKind::kTable) throw WrongKind(table);
  RenameTable(context, table.name, parts[0]);
  return {table.name.project, table.name.dataset, parts[0]};
}

}  // namespace

StatementResult AlterAnyTable(const Context& context, const ast::Alter& alter) {
  const TableName name = context.ResolveTableName(alter.name.ResourceParts());
  const TablePtr before = FindTarget(context, name, alter.if_exists);
  StatementResult result = DdlResult("ALTER", alter.kind, before ? "ALTER" : "SKIP",
                                     "ddlTargetTable", ReferenceJson(name));
  if (!before) return result;
  if (before->kind != TableKind::kSnapshot || alter.kind != ast::ObjectKind::kTable) {
    CheckKind(*before, alter.kind);
  }
  if (const AlterAction& first = alter.actions[0]; first.kind == AlterAction::kRenameTo) {
    result.statistics["ddlDestinationTable"] =
        ReferenceJson(Rename(context, *before, first.new_name));
    return result;
  }
  UpdateTable(context, name, [&](Table& table) {
    const bool had_columns = !table.schema.empty();
    for (const AlterAction& action : alter.actions) Apply(context, action, table);
    if (had_columns && table.schema.empty()) {
      throw error::InvalidQuery("Cannot drop every column of table {}", name.ToString());
    }
  });
  return result;
}

}  // namespace dremlin::warehouse::ddl
