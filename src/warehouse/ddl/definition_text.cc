#include "warehouse/ddl/definition_text.h"

#include "sql/syntax/token.h"
#include "types/value_text.h"
#include "warehouse/ddl/options.h"
#include "warehouse/ddl/partition_by.h"
#include "warehouse/ddl/statements.h"

namespace dremlin::warehouse::ddl {
namespace {

using sql::QuoteName;

template <typename Items, typename Spell>
std::string Joined(const Items& items, std::string_view separator, Spell spell) {
  std::string text;
  for (const auto& item : items) text.append(text.empty() ? "" : separator).append(spell(item));
  return text;
}

std::string NamesText(const std::vector<std::string>& names) {
  return Joined(names, ", ", QuoteName);
}

std::string NameText(const TableName& name) {
  return fmt::format("`{}.{}.{}`", name.project, name.dataset, name.table);
}

std::string OptionText(const KeptOptions::value_type& option) {
  return option.first + '=' + option.second.literal;
}

std::string OptionsClause(const KeptOptions& options) {
  return options.empty() ? "" : "\nOPTIONS(\n  " + Joined(options, ",\n  ", OptionText) + "\n)";
}

std::string ColumnOptionsText(const Field& field) {
  const KeptOptions options = OptionsOf(field);
  return options.empty() ? "" : " OPTIONS(" + Joined(options, ", ", OptionText) + ')';
}

std::string CollationClause(const std::string& collation) {
  return collation.empty() ? "" : "\nDEFAULT COLLATE '" + collation + "'";
}

// `spell_field` writes each field of a STRUCT.
std::string ElementTypeText(const Field& field, std::string (*spell_field)(const Field&)) {
  std::string text(KindName(field.kind));
  if (field.kind == kStruct) text += '<' + Joined(field.fields, ", ", spell_field) + '>';
  if (field.kind == kRange) text += fmt::format("<{}>", KindName(field.range_element));
  if (field.max_length) text += fmt::format("({})", *field.max_length);
  if (field.precision && field.scale) {
    text += fmt::format("({}, {})", *field.precision, *field.scale);
  } else if (field.precision) {
    text += fmt::format("({})", *field.precision);
  }
  return text;
}

std::string InArrayIfRepeated(const Field& field, const std::string& element) {
  return field.mode == Mode::kRepeated ? "ARRAY<" + element + '>' : element;
}

std::string NameAndTypeText(const Field& field) {
  return QuoteName(field.name) + ' ' + TypeText(field);
}

std::string ColumnText(const Field& field) {
  const std::string type =
      ElementTypeText(field, ColumnText) + (field.case_insensitive ? " COLLATE 'und:ci'" : "");
  std::string text = QuoteName(field.name) + ' ' + InArrayIfRepeated(field, type);
  if (!field.default_expression.empty()) text += " DEFAULT " + field.default_expression;
  if (field.mode == Mode::kRequired) text += " NOT NULL";
  return text + ColumnOptionsText(field);
}

std::string ForeignKeyText(const ForeignKey& key) {
  const bool is_named = !key.name.empty() && !key.name.starts_with("fk$");
  return fmt::format("{}FOREIGN KEY ({}) REFERENCES {}({}) NOT ENFORCED",
                     is_named ? "CONSTRAINT " + QuoteName(key.name) + ' ' : "",
                     NamesText(key.columns), NameText(key.referenced_table),
                     NamesText(key.referenced_columns));
}

std::string ElementsClause(const Table& table) {
  if (table.schema.empty()) return "";
  std::string text = "\n(\n  " + Joined(table.schema, ",\n  ", ColumnText);
  if (!table.primary_key.empty()) {
    text += fmt::format(",\n  PRIMARY KEY ({}) NOT ENFORCED", NamesText(table.primary_key));
  }
  for (const ForeignKey& key : table.foreign_keys) text += ",\n  " + ForeignKeyText(key);
  return text + "\n)";
}

std::string ViewColumnsClause(const Table& view) {
  if (!view.view.has_column_names) return "";
  const auto spell = [](const Field& field) {
    return QuoteName(field.name) + ColumnOptionsText(field);
  };
  return "\n(\n  " + Joined(view.schema, ",\n  ", spell) + "\n)";
}

std::string CloneClause(const BaseTable& base) {
  const Value time = Value::Of(kTimestamp, Timestamp{base.taken_micros});
  return fmt::format("\nCLONE {}\nFOR SYSTEM_TIME AS OF {}", NameText(base.name),
                     ToLiteral(time.cell()));
}

std::string TableTypeText(const Type& columns) {
  return "TABLE" + columns.ToString().substr(std::string_view("STRUCT").size());
}

std::string ArgumentText(const RoutineArgument& argument) {
  const std::string_view mode = ModeText(argument);
  return fmt::format("{}{}{} {}{}", mode, mode.empty() ? "" : " ", QuoteName(argument.name),
                     TypeText(argument), argument.not_aggregate ? " NOT AGGREGATE" : "");
}

std::string BodyClause(const Routine& routine) {
  if (routine.language == RoutineLanguage::kJavaScript)
    return "\nAS " + StringLiteral(routine.body);
  if (routine.kind == RoutineKind::kProcedure) return '\n' + routine.body;
  if (routine.kind == RoutineKind::kTableFunction) return "\nAS " + routine.body;
  return "\nAS (\n" + routine.body + "\n)";
}

}  // namespace

std::string TypeText(const Field& field) {
  return InArrayIfRepeated(field, ElementTypeText(field, NameAndTypeText));
}

std::string TypeText(const RoutineArgument& argument) {
  if (!argument.type) return argument.is_table ? "ANY TABLE" : "ANY TYPE";
  return argument.is_table ? TableTypeText(*argument.type) : argument.type->ToString();
}

std::string_view ModeText(const RoutineArgument& argument) {
  constexpr std::array<std::string_view, 4> kModes = {"", "IN", "OUT", "INOUT"};
  return kModes[static_cast<size_t>(argument.mode)];
}

std::string DefinitionText(const Dataset& dataset) {
  return fmt::format("CREATE SCHEMA `{}.{}`{}{};", dataset.name.project, dataset.name.dataset,
                     CollationClause(dataset.default_collation), OptionsClause(OptionsOf(dataset)));
}

std::string DefinitionText(const Table& table) {
  std::string text = fmt::format("CREATE {} {}", ast::ObjectKindName(ObjectKindOf(table.kind)),
                                 NameText(table.name));
  if (table.kind == TableKind::kSnapshot && table.base) {
    text += CloneClause(*table.base);
  } else {
    text += table.is_view() ? ViewColumnsClause(table) : ElementsClause(table);
    if (table.kind == TableKind::kTable) text += CollationClause(table.default_collation);
    if (table.is_partitioned()) text += "\nPARTITION BY " + PartitionByText(table);
    if (!table.clustering.empty()) text += "\nCLUSTER BY " + NamesText(table.clustering);
    if (table.external.contains("hivePartitioningOptions")) text += "\nWITH PARTITION COLUMNS";
  }
  text += OptionsClause(OptionsOf(table));
  if (table.is_view()) text += "\nAS " + table.view.query;
  return text + ';';
}

std::string DefinitionText(const Routine& routine) {
  std::string text =
      fmt::format("CREATE {} `{}`.{}.{}({})", ast::ObjectKindName(ObjectKindOf(routine.kind)),
                  routine.name.project, QuoteName(routine.name.dataset),
                  QuoteName(routine.name.routine), Joined(routine.arguments, ", ", ArgumentText));
  if (const std::optional<Type>& type = routine.return_type) {
    const bool is_table = routine.kind == RoutineKind::kTableFunction;
    text += " RETURNS " + (is_table ? TableTypeText(*type) : type->ToString());
  }
  if (routine.determinism == Determinism::kDeterministic) text += " DETERMINISTIC";
  if (routine.determinism == Determinism::kNotDeterministic) text += " NOT DETERMINISTIC";
  if (routine.language == RoutineLanguage::kJavaScript) text += " LANGUAGE js";
  return text + OptionsClause(OptionsOf(routine)) + BodyClause(routine) + ';';
}

std::string DefinitionText(const Index& index, const TableName& table) {
  return fmt::format("CREATE {} INDEX {} ON {}({}){};",
                     index.kind == Index::Kind::kSearch ? "SEARCH" : "VECTOR",
                     QuoteName(index.name), NameText(table),
                     index.columns.empty() ? "ALL COLUMNS" : NamesText(index.columns),
                     OptionsClause(index.options));
}

}  // namespace dremlin::warehouse::ddl
