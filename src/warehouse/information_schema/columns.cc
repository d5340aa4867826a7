// The views of columns, nested fields and keys.
#include "base/ascii.h"
#include "catalog/schema_json.h"
#include "warehouse/ddl/definition_text.h"
#include "warehouse/information_schema/view.h"

namespace dremlin::warehouse::information_schema {
namespace {

const char* CollationName(const Field& field) { return field.case_insensitive ? "und:ci" : "NULL"; }

Json ClusteringPosition(const Table& table, const Field& field) {
  for (size_t i = 0; i < table.clustering.size(); ++i) {
    if (EqualsIgnoreCase(table.clustering[i], field.name)) return i + 1;
  }
  return nullptr;
}

// A pseudocolumn has no position.
void AddColumn(const Table& table, const Field& field, const Json& position, Rows& rows) {
  const bool is_pseudocolumn = position.is_null();
  const bool partitions =
      is_pseudocolumn || EqualsIgnoreCase(PartitionColumn(table.partitioning), field.name);
  rows.Add(
      NameOf(table.name),
      {field.name, position, YesOrNo(field.mode == Mode::kNullable), ddl::TypeText(field), "NEVER",
       nullptr, nullptr, YesOrNo(is_pseudocolumn), nullptr, YesOrNo(is_pseudocolumn),
       YesOrNo(partitions), ClusteringPosition(table, field), CollationName(field),
       OrNullWord(field.default_expression), NullIfEmpty(RoundingModeName(field.rounding_mode))});
}

void ListColumns(const Scope& scope, Rows& rows) {
  for (const TablePtr& table : scope.Tables()) {
    for (size_t i = 0; i < table->schema.size(); ++i)
      AddColumn(*table, table->schema[i], i + 1, rows);
    if (IsByIngestionTime(table->partitioning)) {
      AddColumn(*table, Field::Of("_PARTITIONTIME", kTimestamp), nullptr, rows);
    }
  }
}

void AddFieldPaths(const Table& table, const Field& column, const Field& field,
                   const std::string& path, Rows& rows) {
  rows.Add(NameOf(table.name),
           {column.name, path, ddl::TypeText(field), NullIfEmpty(field.description),
            CollationName(field), NullIfEmpty(RoundingModeName(field.rounding_mode))});
  for (const Field& part : field.fields)
    AddFieldPaths(table, column, part, path + '.' + part.name, rows);
}

void ListFieldPaths(const Scope& scope, Rows& rows) {
  for (const TablePtr& table : scope.Tables()) {
    for (const Field& column : table->schema)
      AddFieldPaths(*table, column, column, column.name, rows);
  }
}

struct Constraint {
  Row name;
  TableName table;
  bool is_primary;
  ForeignKey key;  // A primary key references itself.
};

std::vector<Constraint> ConstraintsOf(const Scope& scope) {
  std::vector<Constraint> constraints;
  for (const TablePtr& table : scope.Tables()) {
    const auto add = [&](const ForeignKey& key, const std::string& name, bool is_primary) {
      const TableName& owner = table->name;
      constraints.push_back(
          {{owner.project, owner.dataset, owner.table + '.' + name}, owner, is_primary, key});
    };
    if (!table->primary_key.empty()) {
      add({"", table->primary_key, table->name, table->primary_key}, "pk$", true);
    }
    size_t number = 0;
    for (const ForeignKey& key : table->foreign_keys) {
      add(key, key.name.empty() ? fmt::format("fk${}", ++number) : key.name, false);
    }
  }
  return constraints;
}

void ListConstraints(const Scope& scope, Rows& rows) {
  for (const auto& [name, table, is_primary, key] : ConstraintsOf(scope)) {
    rows.Add(name, {table.project, table.dataset, table.table,
                    is_primary ? "PRIMARY KEY" : "FOREIGN KEY", "NO", "NO", "NO"});
  }
}

Json PositionInPrimaryKey(const Scope& scope, const ForeignKey& key, size_t column) {
  const TablePtr referenced = scope.catalog.FindTable(key.referenced_table);
  for (size_t i = 0; referenced && i < referenced->primary_key.size(); ++i) {
    if (EqualsIgnoreCase(referenced->primary_key[i], key.referenced_columns.at(column)))
      return i + 1;
  }
  return nullptr;
}

void ListKeyColumns(const Scope& scope, Rows& rows) {
  for (const auto& [name, table, is_primary, key] : ConstraintsOf(scope)) {
    for (size_t i = 0; i < key.columns.size(); ++i) {
      rows.Add(name, {table.project, table.dataset, table.table, key.columns[i], i + 1,
                      is_primary ? Json() : PositionInPrimaryKey(scope, key, i)});
    }
  }
}

void ListReferencedColumns(const Scope& scope, Rows& rows) {
  for (const Constraint& constraint : ConstraintsOf(scope)) {
    const TableName& table = constraint.key.referenced_table;
    for (const std::string& column : constraint.key.referenced_columns) {
      rows.Add({table.project, table.dataset, table.table, column}, constraint.name);
    }
  }
}

constexpr View kViews[] = {
    {"COLUMNS", View::kDatasetOrRegion,
     "table_catalog STRING, table_schema STRING, table_name STRING, column_name STRING, "
     "ordinal_position INT64, is_nullable STRING, data_type STRING, is_generated STRING, "
     "generation_expression STRING, is_stored STRING, is_hidden STRING, is_updatable STRING, "
     "is_system_defined STRING, is_partitioning_column STRING, clustering_ordinal_position INT64, "
     "collation_name STRING, column_default STRING, rounding_mode STRING, "
     "data_policies ARRAY<STRUCT<name STRING>>, policy_tags ARRAY<STRING>",
     ListColumns},
    {"COLUMN_FIELD_PATHS", View::kDatasetOrRegion,
     "table_catalog STRING, table_schema STRING, table_name STRING, column_name STRING, "
     "field_path STRING, data_type STRING, description STRING, collation_name STRING, "
     "rounding_mode STRING, data_policies ARRAY<STRUCT<name STRING>>, policy_tags ARRAY<STRING>",
     ListFieldPaths},
    {"TABLE_CONSTRAINTS", View::kDatasetOrRegion,
     "constraint_catalog STRING, constraint_schema STRING, constraint_name STRING, "
     "table_catalog STRING, table_schema STRING, table_name STRING, constraint_type STRING, "
     "is_deferrable STRING, initially_deferred STRING, enforced STRING",
     ListConstraints},
    {"KEY_COLUMN_USAGE", View::kDatasetOrRegion,
     "constraint_catalog STRING, constraint_schema STRING, constraint_name STRING, "
     "table_catalog STRING, table_schema STRING, table_name STRING, column_name STRING, "
     "ordinal_position INT64, position_in_unique_constraint INT64",
     ListKeyColumns},
    {"CONSTRAINT_COLUMN_USAGE", View::kDatasetOrRegion,
     "table_catalog STRING, table_schema STRING, table_name STRING, column_name STRING, "
     "constraint_catalog STRING, constraint_schema STRING, constraint_name STRING",
     ListReferencedColumns},
};

}  // namespace

std::span<const View> ColumnViews() { return kViews; }

}  // namespace dremlin::warehouse::information_schema
