// Anything that a FROM clause can name in a dataset: a table, view, snapshot or external table.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

#include "catalog/legacy_sql.h"
#include "catalog/metadata.h"
#include "catalog/names.h"
#include "catalog/partitioning.h"
#include "catalog/stored_rows.h"
#include "types/schema.h"

namespace dremlin {

enum class TableKind { kTable, kView, kMaterializedView, kSnapshot, kExternal };

// As REST spells it: "TABLE", "MATERIALIZED_VIEW" and so on.
std::string_view TableKindName(TableKind kind);

// The query of a view. A materialized view is always fresh, so it too is read through its query.
struct ViewDefinition {
  std::string query;
  bool use_legacy_sql = false;
  // CREATE VIEW v(a, b): the table's schema names the query's columns, by position.
  bool has_column_names = false;
  // Completes table names that lack a dataset; empty if the view was created with none.
  DatasetName default_dataset;
  std::vector<CodeResource> resources;  // Only in legacy SQL.
};

// What a snapshot or a clone was taken from.
struct BaseTable {
  TableName name;
  int64_t taken_micros = 0;
};

// Keys are declared and never enforced.
struct ForeignKey {
  std::string name;
  std::vector<std::string> columns;
  TableName referenced_table;
  std::vector<std::string> referenced_columns;
};

struct RowAccessPolicy {
  std::string name;
  std::string filter;                 // A GoogleSQL predicate over the table's columns.
  std::vector<std::string> grantees;  // Such as "user:alice@example.com".
  int64_t creation_micros = 0;
  int64_t modified_micros = 0;
};

// A search or vector index, which is only metadata.
struct Index {
  enum class Kind { kSearch, kVector };
  Kind kind = Kind::kSearch;
  std::string name;
  std::vector<std::string> columns;  // Empty for ALL COLUMNS.
  KeptOptions options;
  int64_t creation_micros = 0;
};

struct Table {
  TableName name;
  TableKind kind = TableKind::kTable;
  // Fields may be renamed or changed in place. Add and drop them with AddColumn and DropColumn.
  Schema schema;
  Metadata metadata;
  std::optional<int64_t> expiration_micros;
  std::string default_collation;
  RoundingMode default_rounding_mode = RoundingMode::kUnspecified;

  Partitioning partitioning;
  std::optional<int64_t> partition_expiration_ms;
  bool require_partition_filter = false;
  std::vector<std::string> clustering;

  std::vector<std::string> primary_key;
  std::vector<ForeignKey> foreign_keys;
  std::vector<RowAccessPolicy> row_access_policies;
  std::vector<Index> indexes;

  ViewDefinition view;            // Of a view or a materialized view.
  std::optional<BaseTable> base;  // Of a snapshot, or of a table that is a clone.
  nlohmann::json external;        // Of an external table: REST's ExternalDataConfiguration.

  // One for each field of the schema. They are given out when the table is created.
  std::vector<ColumnId> column_ids;
  ColumnId next_column_id = 0;
  StoredRows stored;
  // Since when it has had this schema and storage. Earlier times need a retired version.
  int64_t version_micros = 0;

  bool is_view() const { return kind == TableKind::kView || kind == TableKind::kMaterializedView; }
  bool stores_rows() const { return kind == TableKind::kTable || kind == TableKind::kSnapshot; }
  bool is_partitioned() const { return partitioning.index() != 0; }

  void AddColumn(Field field);
  void DropColumn(size_t index);
  // A field whose name was there before stays the same column.
  void SetSchema(Schema fields);

  // An expired partition counts for nothing, even before its rows are removed.
  bool HasExpired(PartitionKey partition) const;
  int64_t RowCount() const;
  int64_t LogicalBytes() const;
  int64_t LogicalBytes(const PartitionStatistics& partition) const;
};

}  // namespace dremlin
