// CREATE for tables, views, snapshots and external tables.
#include "base/ascii.h"
#include "warehouse/ddl/file_options.h"
#include "warehouse/ddl/options.h"
#include "warehouse/ddl/statements.h"
#include "warehouse/ddl/table_clauses.h"
#include "warehouse/query/environment.h"
#include "warehouse/query/query.h"
#include "warehouse/rehearsal.h"

namespace dremlin::warehouse::ddl {
namespace {

using ast::ObjectKind;

struct Created {
  DdlOperation operation;
  Schema schema;
};

// The query's columns, which must each have a name of their own.
Schema NamedColumns(const PreparedQuery& query, const ast::CreateTable& create) {
  const std::string_view kind = ast::ObjectKindName(create.head.kind);
  std::set<std::string> seen;
  for (const std::string& name : query.names()) {
    if (name.empty()) {
      throw error::At(create.query->position,
                      "CREATE {} columns must be named, but column {} has no name", kind,
                      seen.size() + 1);
    }
    if (!seen.insert(ToLower(name)).second) {
      throw error::At(create.query->position, "CREATE {} has columns with duplicate name {}", kind,
                      name);
    }
  }
  return query.schema();
}

Schema ViewColumns(const Context& context, const PreparedQuery& query,
                   const ast::CreateTable& create) {
  const std::vector<ast::ColumnDefinition>& columns = create.clauses.columns;
  if (columns.empty()) return NamedColumns(query, create);
  Schema schema = query.schema();
  if (schema.size() != columns.size()) {
    throw error::At(columns[0].name.position,
                    "The number of view column names ({}) must match the number of columns "
                    "produced by the query ({})",
                    columns.size(), schema.size());
  }
  for (size_t i = 0; i < columns.size(); ++i) {
    schema[i].name = columns[i].name.name;
    ApplyOptions(context, columns[i].options, schema[i]);
  }
  return schema;
}

void CheckMaterializedView(const Table& view, const ast::Query& query,
                           const PreparedQuery& prepared) {
  if (prepared.versions() == "")
    throw error::At(query.position, "A materialized view must read a table");
  if (!prepared.is_repeatable()) {
    throw error::At(query.position,
                    "Materialized views do not support functions whose result varies, such as RAND "
                    "and CURRENT_DATE");
  }
  const KeptOptions& options = view.metadata.kept_options;
  const auto relaxed = options.find("allow_non_incremental_definition");
  if (relaxed != options.end() && relaxed->second.literal == "true") {
    if (options.contains("max_staleness")) return;
    throw error::InvalidQuery("A non-incremental materialized view needs the option max_staleness");
  }
  if (!query.order_by.empty() || query.limit) {
    throw error::At(query.position, "Materialized views do not support ORDER BY or LIMIT");
  }
}

Created CreateView(const Context& context, const ast::CreateTable& create, Table view) {
  const bool is_materialized = create.head.kind == ObjectKind::kMaterializedView;
  view.kind = is_materialized ? TableKind::kMaterializedView : TableKind::kView;
  view.view = {.query = create.query_text, .has_column_names = !create.clauses.columns.empty()};
  ApplyOptions(context, create.clauses.options, view);
  const PreparedQuery query(ContextOfView(context, view), *create.query);
  if (is_materialized) CheckMaterializedView(view, *create.query, query);
  view.schema = ViewColumns(context, query, create);
  ApplyLayout(context, create.clauses, view);
  return {CreateTable(context, view, IfExistsOf(create.head)), view.schema};
}

Created CreateExternalTable(const Context& context, const ast::CreateTable& create, Table table) {
  const ast::TableClauses& clauses = create.clauses;
  table.kind = TableKind::kExternal;
  table.external = Json::object();
  ApplyColumnsAndOptions(context, clauses, table);
  CompleteFileOptions(table.external, !table.schema.empty(), HiveColumns(context, clauses));
  if (!clauses.connection.empty()) table.external["connectionId"] = clauses.connection;
  ApplyLayout(context, clauses, table);
  return {CreateTable(context, table, IfExistsOf(create.head)), table.schema};
}

Created CreateClone(const Context& context, const ast::CreateTable& create, const TableName& name) {
  TableSource source{context.ResolveTableName(create.source.name.ResourceParts())};
  if (create.source.as_of) {
    const Value time = Evaluate(context, *create.source.as_of, kTimestamp);
    if (time.is_null()) {
      throw error::At(create.source.as_of->position, "FOR SYSTEM_TIME AS OF cannot be NULL");
    }
    source.as_of_micros = time.As<Timestamp>().micros;
  }
  CopyKind kind = create.origin == ast::CreateTable::kCopy ? CopyKind::kCopy : CopyKind::kClone;
  if (create.head.kind == ObjectKind::kSnapshot) kind = CopyKind::kSnapshot;
  Schema schema;
  const DdlOperation operation =
      CloneTable(context, source, name, kind, IfExistsOf(create.head), [&](Table& table) {
        ApplyOptions(context, create.clauses.options, table);
        schema = table.schema;
      });
  return {operation, std::move(schema)};
}

void TakeDefinition(const Table& source, Table& table) {
  if (!source.stores_rows()) throw WrongKind(source);
  table.schema = source.schema;
  table.metadata = source.metadata;
  table.metadata.kept_fields.clear();
  table.default_collation = source.default_collation;
  table.default_rounding_mode = source.default_rounding_mode;
  table.partitioning = source.partitioning;
  table.partition_expiration_ms = source.partition_expiration_ms;
  table.require_partition_filter = source.require_partition_filter;
  table.clustering = source.clustering;
}

void CheckLayoutForQuery(const Table& table, const ast::Query& query) {
  if (IsByIngestionTime(table.partitioning)) {
    throw error::InvalidQuery(
        "CREATE TABLE ... AS SELECT cannot create a table that is partitioned by ingestion time");
  }
  if (table.is_partitioned() && !query.order_by.empty() && !query.limit) {
    throw error::InvalidQuery("Result of ORDER BY queries cannot be partitioned by field '{}'",
                              PartitionColumn(table.partitioning));
  }
}

Created CreatePlainTable(const Context& context, const ast::CreateTable& create, Table table) {
  if (create.origin == ast::CreateTable::kLike) {
    const TableName source = context.ResolveTableName(create.source.name.ResourceParts());
    TakeDefinition(*context.catalog().GetTable(source), table);
  }
  ApplyColumnsAndOptions(context, create.clauses, table);
  std::optional<PreparedQuery> rows;
  if (create.query) {
    const Schema declared = table.schema;
    rows.emplace(context, *create.query, declared.empty() ? nullptr : &declared);
    if (declared.empty()) table.schema = NamedColumns(*rows, create);
  } else if (table.schema.empty() && create.origin == ast::CreateTable::kNew) {
    throw error::At(create.head.name.position(), "No column definitions in CREATE TABLE");
  }
  ApplyLayout(context, create.clauses, table);
  if (rows) CheckLayoutForQuery(table, *create.query);
  return {CreateTable(context, table, IfExistsOf(create.head), rows ? &*rows : nullptr),
          table.schema};
}

Created Create(const Context& context, const ast::CreateTable& create, const TableName& name) {
  if (create.head.kind == ObjectKind::kView || create.head.kind == ObjectKind::kMaterializedView) {
    return CreateView(context, create, {name});
  }
  if (create.head.kind == ObjectKind::kExternalTable) {
    return CreateExternalTable(context, create, {name});
  }
  if (create.origin == ast::CreateTable::kCopy || create.origin == ast::CreateTable::kClone) {
    return CreateClone(context, create, name);
  }
  return CreatePlainTable(context, create, {name});
}

}  // namespace

StatementResult CreateAnyTable(const Context& context, const ast::CreateTable& create,
                               Temporaries& temporaries) {
  const TableName name =
      temporaries.NameNewTable(context, create.head.name.ResourceParts(), create.head.temporary);
  Created created = Create(context, create, name);
  if (context.rehearsal != nullptr && context.rehearsal->on_defined && create.query) {
    context.rehearsal->on_defined(context, name, *create.query);
  }
  StatementResult result =
      DdlResult("CREATE", create.head.kind, DdlOperationName(created.operation), "ddlTargetTable",
                ReferenceJson(name));
  if (create.head.kind == ObjectKind::kTable && create.query) result.statement_type += "_AS_SELECT";
  result.schema = std::move(created.schema);
  return result;
}

}  // namespace dremlin::warehouse::ddl
