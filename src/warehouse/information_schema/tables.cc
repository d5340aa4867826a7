// The views of tables, views, snapshots, partitions and storage.
#include "warehouse/ddl/definition_text.h"
#include "warehouse/ddl/options.h"
#include "warehouse/information_schema/view.h"

namespace dremlin::warehouse::information_schema {
namespace {

std::string_view TableType(const Table& table) {
  if (table.kind == TableKind::kTable) return table.base ? "CLONE" : "BASE TABLE";
  return table.kind == TableKind::kMaterializedView ? "MATERIALIZED VIEW"
                                                    : TableKindName(table.kind);
}

const char* IsEnabled(const Table& table, const std::string& option) {
  const auto found = table.metadata.kept_options.find(option);
  return YesOrNo(found != table.metadata.kept_options.end() && found->second.literal == "true");
}

Row BaseOf(const Table& table) {
  if (!table.base) return Row(4);
  Row base = NameOf(table.base->name);
  base.emplace_back(table.base->taken_micros);
  return base;
}

void ListTables(const Scope& scope, Rows& rows) {
  for (const TablePtr& table : scope.Tables()) {
    const bool is_table = table->kind == TableKind::kTable;
    const Row base = BaseOf(*table);
    rows.Add(NameOf(table->name),
             {TableType(*table), is_table ? Json("NATIVE") : Json(), YesOrNo(is_table),
              IsEnabled(*table, "enable_fine_grained_mutations"), "NO",
              IsEnabled(*table, "enable_change_history"), table->metadata.creation_micros, base[0],
              base[1], base[2], base[3], nullptr, nullptr, nullptr, nullptr, nullptr,
              ddl::DefinitionText(*table), OrNullWord(table->default_collation)});
  }
}

void ListOptions(const Scope& scope, Rows& rows) {
  for (const TablePtr& table : scope.Tables()) {
    rows.AddOptions(NameOf(table->name), ddl::OptionsOf(*table));
  }
}

void ListViews(const Scope& scope, Rows& rows) {
  for (const TablePtr& table : scope.Tables()) {
    if (table->kind != TableKind::kView) continue;
    rows.Add(NameOf(table->name),
             {table->view.query, nullptr, YesOrNo(!table->view.use_legacy_sql)});
  }
}

// They are always fresh.
void ListMaterializedViews(const Scope& scope, Rows& rows) {
  for (const TablePtr& table : scope.Tables()) {
    if (table->kind != TableKind::kMaterializedView) continue;
    rows.Add(NameOf(table->name), {scope.context.start_micros, scope.context.start_micros});
  }
}

void ListSnapshots(const Scope& scope, Rows& rows) {
  for (const TablePtr& table : scope.Tables()) {
    if (table->kind == TableKind::kSnapshot) rows.Add(NameOf(table->name), BaseOf(*table));
  }
}

void ListPartitions(const Scope& scope, Rows& rows) {
  for (const TablePtr& table : scope.Tables()) {
    if (!table->stores_rows()) continue;
    if (!table->is_partitioned()) {
      const int64_t bytes = table->LogicalBytes();
      rows.Add(NameOf(table->name), {nullptr, table->RowCount(), bytes, bytes,
                                     table->metadata.modified_micros, "ACTIVE"});
      continue;
    }
    for (const auto& [key, partition] : table->stored.partitions()) {
      if (partition.rows == 0 || table->HasExpired(key)) continue;
      const int64_t bytes = table->LogicalBytes(partition);
      rows.Add(NameOf(table->name), {PartitionId(table->partitioning, key), partition.rows, bytes,
                                     bytes, partition.modified_micros, "ACTIVE"});
    }
  }
}

// Physical sizes are not known by table, and are NULL.
void ListStorage(const Scope& scope, Rows& rows) {
  for (const TablePtr& table : scope.Tables()) {
    if (!table->stores_rows()) continue;
    const auto partitions = std::ranges::count_if(
        table->stored.partitions(),
        [&](const auto& entry) { return table->is_partitioned() && entry.second.rows > 0; });
    const auto& [project, dataset, name] = table->name;
    const int64_t bytes = table->LogicalBytes();
    rows.Add({project,
              nullptr,
              project,
              dataset,
              name,
              table->metadata.creation_micros,
              table->RowCount(),
              partitions,
              bytes,
              bytes,
              0,
              nullptr,
              nullptr,
              nullptr,
              nullptr,
              nullptr,
              table->metadata.modified_micros,
              false,
              TableType(*table),
              "NATIVE"});
  }
}

int OlderType(const Table& table) {
  if (table.kind == TableKind::kExternal) return 3;
  return table.kind == TableKind::kView ? 2 : 1;
}

void ListOlderTables(const Scope& scope, Rows& rows) {
  for (const TablePtr& table : scope.Tables()) {
    rows.Add(NameOf(table->name),
             {table->metadata.creation_micros / 1000, table->metadata.modified_micros / 1000,
              table->RowCount(), table->LogicalBytes(), OlderType(*table)});
  }
}

void ListOlderSummaries(const Scope& scope, Rows& rows) {
  for (const TablePtr& table : scope.Tables()) {
    rows.Add(NameOf(table->name), {table->metadata.creation_micros / 1000, OlderType(*table)});
  }
}

constexpr std::string_view kStorageColumns =
    "project_id STRING, project_number INT64, table_catalog STRING, table_schema STRING, "
    "table_name STRING, creation_time TIMESTAMP, total_rows INT64, total_partitions INT64, "
    "total_logical_bytes INT64, active_logical_bytes INT64, long_term_logical_bytes INT64, "
    "current_physical_bytes INT64, total_physical_bytes INT64, active_physical_bytes INT64, "
    "long_term_physical_bytes INT64, time_travel_physical_bytes INT64, "
    "storage_last_modified_time TIMESTAMP, deleted BOOL, table_type STRING, "
    "managed_table_type STRING, fail_safe_physical_bytes INT64, "
    "last_metadata_index_refresh_time TIMESTAMP";

constexpr View kViews[] = {
    {"TABLES", View::kDatasetOrRegion,
     "table_catalog STRING, table_schema STRING, table_name STRING, table_type STRING, "
     "managed_table_type STRING, is_insertable_into STRING, "
     "is_fine_grained_mutations_enabled STRING, is_typed STRING, is_change_history_enabled STRING, "
     "creation_time TIMESTAMP, base_table_catalog STRING, base_table_schema STRING, "
     "base_table_name STRING, snapshot_time_ms TIMESTAMP, replica_source_catalog STRING, "
     "replica_source_schema STRING, replica_source_name STRING, replication_status STRING, "
     "replication_error STRING, ddl STRING, default_collation_name STRING, sync_status JSON, "
     "upsert_stream_apply_watermark TIMESTAMP",
     ListTables},
    {"TABLE_OPTIONS", View::kDatasetOrRegion,
     "table_catalog STRING, table_schema STRING, table_name STRING, option_name STRING, "
     "option_type STRING, option_value STRING",
     ListOptions},
    {"VIEWS", View::kDatasetOrRegion,
     "table_catalog STRING, table_schema STRING, table_name STRING, view_definition STRING, "
     "check_option STRING, use_standard_sql STRING",
     ListViews},
    {"MATERIALIZED_VIEWS", View::kDatasetOrRegion,
     "table_catalog STRING, table_schema STRING, table_name STRING, last_refresh_time TIMESTAMP, "
     "refresh_watermark TIMESTAMP, "
     "last_refresh_status STRUCT<reason STRING, location STRING, debug_info STRING, message "
     "STRING>",
     ListMaterializedViews},
    {"TABLE_SNAPSHOTS", View::kDatasetOrRegion,
     "table_catalog STRING, table_schema STRING, table_name STRING, base_table_catalog STRING, "
     "base_table_schema STRING, base_table_name STRING, snapshot_time TIMESTAMP",
     ListSnapshots},
    {"PARTITIONS", View::kDataset,
     "table_catalog STRING, table_schema STRING, table_name STRING, partition_id STRING, "
     "total_rows INT64, total_logical_bytes INT64, total_billable_bytes INT64, "
     "last_modified_time TIMESTAMP, storage_tier STRING",
     ListPartitions},
    {"TABLE_STORAGE", View::kRegion, kStorageColumns, ListStorage},
    {"TABLE_STORAGE_BY_PROJECT", View::kRegion, kStorageColumns, ListStorage},
    {"__TABLES__", View::kDataset,
     "project_id STRING, dataset_id STRING, table_id STRING, creation_time INT64, "
     "last_modified_time INT64, row_count INT64, size_bytes INT64, type INT64",
     ListOlderTables},
    {"__TABLES_SUMMARY__", View::kDataset,
     "project_id STRING, dataset_id STRING, table_id STRING, creation_time INT64, type INT64",
     ListOlderSummaries},
};

}  // namespace

std::span<const View> TableViews() { return kViews; }

}  // namespace dremlin::warehouse::information_schema
