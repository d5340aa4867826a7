#include "catalog/json_members.h"
#include "catalog/resource_json.h"
#include "catalog/schema_json.h"
#include "types/calendar.h"
#include "types/number_text.h"
#include "types/time_text.h"

namespace dremlin {
namespace {

constexpr double kMillisPerMinute = 60'000;

std::string Rfc3339(int64_t micros) {
  std::string text;
  AppendText(text, Datetime{micros}, 'T');
  return text + 'Z';
}

void AddLayout(Json& json, const Table& table) {
  if (const auto* time = std::get_if<TimePartitioning>(&table.partitioning)) {
    Json& partitioning = json["timePartitioning"] = {{"type", PartitionUnitName(time->unit)}};
    SetUnlessEmpty(partitioning, "field", time->column);
    SetInt64(partitioning, "expirationMs", table.partition_expiration_ms);
    if (table.require_partition_filter) partitioning["requirePartitionFilter"] = true;
  } else if (const auto* range = std::get_if<RangePartitioning>(&table.partitioning)) {
    json["rangePartitioning"]["field"] = range->column;
    Json& bounds = json["rangePartitioning"]["range"];
    SetInt64(bounds, "start", range->start);
    SetInt64(bounds, "end", range->end);
    SetInt64(bounds, "interval", range->interval);
  }
  if (table.require_partition_filter) json["requirePartitionFilter"] = true;
  if (!table.clustering.empty()) json["clustering"]["fields"] = table.clustering;
}

void AddSize(Json& json, const Table& table) {
  const int64_t bytes = table.LogicalBytes();
  for (const char* name : {"numBytes", "numTotalLogicalBytes", "numActiveLogicalBytes"}) {
    SetInt64(json, name, bytes);
  }
  for (const char* name : {"numLongTermBytes", "numLongTermLogicalBytes"}) SetInt64(json, name, 0);
  SetInt64(json, "numRows", table.RowCount());
  if (table.is_partitioned()) {
    SetInt64(json, "numPartitions",
             std::ranges::count_if(table.stored.partitions(),
                                   [](const auto& entry) { return entry.second.rows > 0; }));
  }
}

void AddConstraints(Json& json, const Table& table) {
  if (!table.primary_key.empty()) {
    json["tableConstraints"]["primaryKey"]["columns"] = table.primary_key;
  }
  for (const ForeignKey& key : table.foreign_keys) {
    Json entry = {{"referencedTable", ReferenceJson(key.referenced_table)}};
    SetUnlessEmpty(entry, "name", key.name);
    for (size_t i = 0; i < key.columns.size(); ++i) {
      entry["columnReferences"].push_back({{"referencingColumn", key.columns[i]},
                                           {"referencedColumn", key.referenced_columns.at(i)}});
    }
    json["tableConstraints"]["foreignKeys"].push_back(std::move(entry));
  }
}

void ApplyConstraints(Table& table, const JsonFields& json) {
  table.primary_key.clear();
  table.foreign_keys.clear();
  const std::optional<JsonFields> constraints = json.Object("tableConstraints");
  if (!constraints) return;
  if (const auto key = constraints->Object("primaryKey"))
    table.primary_key = key->Strings("columns");
  for (const JsonFields& entry : constraints->Objects("foreignKeys")) {
    ForeignKey key{.name = ReadString(entry, "name"),
                   .referenced_table = TableNameFromJson(entry.RequiredObject("referencedTable"),
                                                         table.name.project)};
    for (const JsonFields& pair : entry.Objects("columnReferences")) {
      key.columns.push_back(pair.RequiredString("referencingColumn"));
      key.referenced_columns.push_back(pair.RequiredString("referencedColumn"));
    }
    table.foreign_keys.push_back(std::move(key));
  }
}

Json MaterializedViewJson(const Table& table) {
  const KeptOptions& options = table.metadata.kept_options;
  const auto refresh = options.find("enable_refresh");
  const auto interval = options.find("refresh_interval_minutes");
  const Checked<double> minutes =
      interval == options.end() ? Checked(30.0) : ParseFloat64(interval->second.literal);
  Json json = {{"query", table.view.query},
               {"enableRefresh", refresh == options.end() || refresh->second.literal == "true"}};
  if (minutes) json["refreshIntervalMs"] = fmt::format("{:.0f}", *minutes * kMillisPerMinute);
  SetMillis(json, "lastRefreshTime", table.metadata.modified_micros);
  return json;
}

void ApplyMaterializedView(Table& table, const JsonFields& json) {
  table.view.query = json.RequiredString("query");
  KeptOptions& options = table.metadata.kept_options;
  const Json current = MaterializedViewJson(table);
  const JsonFields before(current);
  if (const auto on = json.Bool("enableRefresh"); on && on != before.Bool("enableRefresh")) {
    options["enable_refresh"] = {"BOOL", *on ? "true" : "false"};
  }
  if (const auto ms = json.Int64("refreshIntervalMs");
      ms && ms != before.Int64("refreshIntervalMs")) {
    options["refresh_interval_minutes"] = {"FLOAT64", fmt::format("{:#}", *ms / kMillisPerMinute)};
  }
}

void AddDefinition(Json& json, const Table& table) {
  if (table.kind == TableKind::kView) {
    json["view"] = {{"query", table.view.query}, {"useLegacySql", table.view.use_legacy_sql}};
    if (table.view.has_column_names) json["view"]["useExplicitColumnNames"] = true;
    WriteCodeResources(json["view"], table.view.resources);
  } else if (table.kind == TableKind::kMaterializedView) {
    json["materializedView"] = MaterializedViewJson(table);
  } else if (table.kind == TableKind::kExternal) {
    json["externalDataConfiguration"] = table.external;
  } else if (table.base) {
    const bool is_snapshot = table.kind == TableKind::kSnapshot;
    json[is_snapshot ? "snapshotDefinition" : "cloneDefinition"] = {
        {"baseTableReference", ReferenceJson(table.base->name)},
        {is_snapshot ? "snapshotTime" : "cloneTime", Rfc3339(table.base->taken_micros)}};
  }
}

void ApplyDefinition(Table& table, const JsonFields& json) {
  if (const auto view = json.Object("view")) {
    table.kind = TableKind::kView;
    table.view.query = view->RequiredString("query");
    table.view.use_legacy_sql = IsLegacySql(table.view.query, view->Bool("useLegacySql"));
    table.view.resources = ReadCodeResources(*view);
    table.view.has_column_names = ReadFlag(*view, "useExplicitColumnNames");
  } else if (const auto materialized = json.Object("materializedView")) {
    table.kind = TableKind::kMaterializedView;
    ApplyMaterializedView(table, *materialized);
  } else if (const auto external = json.Object("externalDataConfiguration")) {
    table.kind = TableKind::kExternal;
    table.external = external->json();
    if (const auto schema = external->Object("schema"); schema && table.schema.empty()) {
      table.schema = SchemaFromJson(*schema);
    }
    table.external.erase("schema");
  }
}

}  // namespace

Json ResourceJson(const Table& table) {
  Json json = MetadataJson(table.metadata);
  json["kind"] = "bigquery#table";
  json["id"] = table.name.ToString();
  json["tableReference"] = ReferenceJson(table.name);
  json["type"] = TableKindName(table.kind);
  json["schema"] = table.schema.empty() ? Json::object() : SchemaJson(table.schema);
  if (table.expiration_micros) SetMillis(json, "expirationTime", *table.expiration_micros);
  SetUnlessEmpty(json, "defaultCollation", table.default_collation);
  SetUnlessEmpty(json, "defaultRoundingMode", RoundingModeName(table.default_rounding_mode));
  AddLayout(json, table);
  AddSize(json, table);
  AddConstraints(json, table);
  AddDefinition(json, table);
  return json;
}

void ApplyLayoutJson(Table& table, const JsonFields& json) {
  const std::optional<JsonFields> time = json.Object("timePartitioning");
  const std::optional<JsonFields> range = json.Object("rangePartitioning");
  if (time && range) {
    throw error::Invalid("Only one of timePartitioning and rangePartitioning may be specified");
  }
  table.partitioning = {};
  table.partition_expiration_ms = time ? time->Int64("expirationMs") : std::nullopt;
  table.require_partition_filter = json.Bool("requirePartitionFilter")
                                       .value_or(time && ReadFlag(*time, "requirePartitionFilter"));
  if (time) {
    const std::string name = time->String("type").value_or("DAY");
    const std::optional<PartitionUnit> unit = PartitionUnitNamed(name);
    if (!unit) throw error::Invalid("Invalid value for type: {} is not a valid value", name);
    table.partitioning = TimePartitioning{*unit, ReadString(*time, "field")};
  } else if (range) {
    const JsonFields bounds = range->RequiredObject("range");
    table.partitioning =
        RangePartitioning{range->RequiredString("field"), bounds.Int64("start").value_or(0),
                          bounds.Int64("end").value_or(0), bounds.Int64("interval").value_or(0)};
  }
  const std::optional<JsonFields> clustering = json.Object("clustering");
  table.clustering = clustering ? clustering->Strings("fields") : std::vector<std::string>{};
}

void ApplyJson(Table& table, const JsonFields& json) {
  ApplyJson(table.metadata, json, {"encryptionConfiguration", "maxStaleness", "resourceTags"});
  const std::optional<JsonFields> schema = json.Object("schema");
  table.schema = schema ? SchemaFromJson(*schema) : Schema{};
  table.expiration_micros.reset();
  if (const int64_t millis = json.Int64("expirationTime").value_or(0); millis != 0) {
    if (millis < 0 || millis > kMaxMicros / 1000) {
      throw error::Invalid("Invalid expirationTime: {} is out of range", millis);
    }
    table.expiration_micros = millis * 1000;
  }
  table.default_collation = ReadString(json, "defaultCollation");
  table.default_rounding_mode = RoundingModeNamed(ReadString(json, "defaultRoundingMode"));
  ApplyLayoutJson(table, json);
  ApplyConstraints(table, json);
  ApplyDefinition(table, json);
}

Json ResourceJson(const RowAccessPolicy& policy, const TableName& table) {
  Json reference = ReferenceJson(table);
  reference["policyId"] = policy.name;
  return {{"etag", Etag({.modified_micros = policy.modified_micros})},
          {"rowAccessPolicyReference", std::move(reference)},
          {"filterPredicate", policy.filter},
          {"creationTime", Rfc3339(policy.creation_micros)},
          {"lastModifiedTime", Rfc3339(policy.modified_micros)}};
}

}  // namespace dremlin
