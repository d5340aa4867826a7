// The syntax tree of the statements that define objects, grant access to them, or move files.
#pragma once

#include "sql/syntax/query_tree.h"

namespace dremlin::sql::ast {

enum class ObjectKind {
  kSchema,
  kTable,
  kView,
  kMaterializedView,
  kSnapshot,
  kExternalTable,
  kFunction,
  kAggregateFunction,
  kTableFunction,
  kProcedure,
  kSearchIndex,
  kVectorIndex,
  kRowAccessPolicy,
};

// The words that follow CREATE, such as "SNAPSHOT TABLE".
std::string_view ObjectKindName(ObjectKind kind);

// An expression with its text, which definitions store and child jobs show.
struct WrittenExpr {
  ExprPtr expr;
  std::string text;
  bool has_subquery = false;
  explicit operator bool() const { return expr != nullptr; }
};

struct Option {
  Identifier name;
  ExprPtr value;
};

using Options = std::vector<Option>;

struct ColumnDefinition {
  Identifier name;
  // A view's column has no type. That of an ARRAY or a STRUCT has only its name.
  TypeName type;
  std::vector<ColumnDefinition> parts;  // The element of an ARRAY, or the fields of a STRUCT.
  WrittenExpr default_value;
  bool not_null = false;
  Options options;
};

// A foreign key if it references a table, and else the primary key.
struct KeyDefinition {
  Position position;
  Identifier name;
  bool if_not_exists = false;
  std::vector<Identifier> columns;
  std::optional<Path> referenced_table;
  std::vector<Identifier> referenced_columns;
};

// What CREATE and LOAD DATA say of a table besides its name.
struct TableClauses {
  std::vector<ColumnDefinition> columns;
  std::vector<KeyDefinition> keys;
  std::optional<std::string> default_collation;
  ExprPtr partition_by;
  std::vector<Identifier> cluster_by;
  Options options;
  // WITH PARTITION COLUMNS, whose list may be left out.
  std::optional<std::vector<ColumnDefinition>> hive_columns;
  std::string connection;
};

struct CreateHead {
  ObjectKind kind = ObjectKind::kTable;
  bool or_replace = false;
  bool temporary = false;
  bool if_not_exists = false;
  Path name;
};

struct CreateSchema {
  CreateHead head;
  std::optional<std::string> default_collation;
  Options options;
};

struct UndropSchema {
  Path name;
  bool if_not_exists = false;
  Options options;
};

// Also of views, snapshots and external tables.
struct CreateTable {
  CreateHead head;
  TableClauses clauses;
  enum Origin { kNew, kLike, kCopy, kClone } origin = kNew;
  TablePath source;  // Unless the origin is kNew.
  QueryPtr query;
  std::string query_text;
};

struct RoutineParameter {
  Identifier name;
  std::string mode;  // "IN", "OUT", "INOUT" or empty.
  // Absent for ANY TYPE and ANY TABLE. The columns of TABLE<...> are the fields of a STRUCT.
  std::optional<TypeName> type;
  bool is_table = false;
  bool not_aggregate = false;
};

struct CreateRoutine {
  CreateHead head;
  std::vector<RoutineParameter> parameters;
  std::optional<TypeName> returns;
  std::optional<bool> deterministic;
  bool is_javascript = false;
  Options options;
  std::string body;
  Position body_position;
};

struct CreateIndex {
  CreateHead head;
  Path table;
  std::vector<Identifier> columns;  // Empty for ALL COLUMNS.
  std::vector<Identifier> stored_columns;
  Options options;
};

struct CreateRowAccessPolicy {
  CreateHead head;
  Path table;
  std::vector<ExprPtr> grantees;
  WrittenExpr filter;
};

struct AlterAction {
  enum Kind {
    kSetOptions,
    kSetDefaultCollation,
    kRenameTo,
    kAddKey,
    kDropPrimaryKey,
    kDropConstraint,
    kAddColumn,
    kDropColumn,
    kRenameColumn,
    kSetColumnOptions,
    kSetColumnType,
    kSetColumnDefault,
    kDropColumnDefault,
    kDropNotNull,
  } kind = kSetOptions;
  Position position;
  bool may_skip = false;  // IF EXISTS, or IF NOT EXISTS.
  // The column or the constraint that it names, with what it sets of a column.
  ColumnDefinition column;
  Options options;
  std::string collation;
  Path new_name;
  KeyDefinition key;
};

struct Alter {
  ObjectKind kind = ObjectKind::kTable;
  bool if_exists = false;
  Path name;
  Path table;                        // Of an index.
  std::vector<AlterAction> actions;  // None for REBUILD.
};

struct Drop {
  ObjectKind kind = ObjectKind::kTable;
  bool if_exists = false;
  Path name;   // Empty for DROP ALL ROW ACCESS POLICIES.
  Path table;  // Of an index or a policy.
  bool cascade = false;
};

struct Truncate {
  Path table;
};

// GRANT, or REVOKE.
struct Grant {
  bool revokes = false;
  std::vector<Identifier> roles;
  ObjectKind kind = ObjectKind::kTable;
  Path name;
  std::vector<ExprPtr> grantees;
};

struct ExportData {
  Options options;
  QueryPtr query;
};

struct LoadData {
  bool overwrite = false;
  bool temporary = false;
  Path table;
  TableClauses clauses;
  Options partition;  // PARTITIONS (column = value).
  Options file_options;
};

struct Ddl {
  Position position;
  std::variant<CreateSchema, UndropSchema, CreateTable, CreateRoutine, CreateIndex,
               CreateRowAccessPolicy, Alter, Drop, Truncate, Grant, ExportData, LoadData>
      node;
};

}  // namespace dremlin::sql::ast
