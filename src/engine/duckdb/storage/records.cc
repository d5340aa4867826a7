#include "engine/duckdb/storage/records.h"

#include <fmt/ranges.h>

#include "catalog/resource_json.h"

namespace dremlin {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DatasetName, project, dataset)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TableName, project, dataset, table)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RoutineName, project, dataset, routine)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KeptOption, type, literal)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BaseTable, name, taken_micros)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Index, kind, name, columns, options, creation_micros)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RowAccessPolicy, name, filter, grantees, creation_micros,
                                   modified_micros)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PartitionStatistics, rows, modified_micros, last_write,
                                   next_row_id)

}  // namespace dremlin

namespace dremlin::storage {
namespace {

using RowsById = std::unordered_map<int64_t, StoredRows>;

// A record is the REST resource, and beside it what REST does not show exactly.
Json CommonJson(const auto& object) {
  return {{"name", object.name},
          {"resource", ResourceJson(object)},
          {"created", object.metadata.creation_micros},
          {"modified", object.metadata.modified_micros},
          {"kept_fields", object.metadata.kept_fields},
          {"options", object.metadata.kept_options}};
}

template <typename Object>
Object ReadCommon(const Json& json) {
  Object object;
  json.at("name").get_to(object.name);
  ApplyJson(object, JsonFields(json.at("resource")));
  json.at("created").get_to(object.metadata.creation_micros);
  json.at("modified").get_to(object.metadata.modified_micros);
  json.at("kept_fields").get_to(object.metadata.kept_fields);
  json.at("options").get_to(object.metadata.kept_options);
  return object;
}

template <typename Object>
std::shared_ptr<const Object> ReadShared(const Json& json) {
  return std::make_shared<const Object>(ReadCommon<Object>(json));
}

Json TableJson(const Table& table) {
  Json json = CommonJson(table);
  json["storage"] = table.stored.id;
  json["version"] = table.version_micros;
  json["column_ids"] = table.column_ids;
  json["next_column_id"] = table.next_column_id;
  json["row_access_policies"] = table.row_access_policies;
  json["indexes"] = table.indexes;
  json["view_dataset"] = table.view.default_dataset;
  if (table.base) json["base"] = *table.base;
  if (table.expiration_micros) json["expiration"] = *table.expiration_micros;
  return json;
}

TablePtr ReadTable(const Json& json, const RowsById& rows) {
  auto table = std::make_shared<Table>(ReadCommon<Table>(json));
  if (json.at("resource").at("type") == "SNAPSHOT") table->kind = TableKind::kSnapshot;
  json.at("storage").get_to(table->stored.id);
  if (const auto found = rows.find(table->stored.id); found != rows.end()) {
    table->stored = found->second;
  }
  table->version_micros = json.value("version", int64_t{0});
  json.at("column_ids").get_to(table->column_ids);
  json.at("next_column_id").get_to(table->next_column_id);
  json.at("row_access_policies").get_to(table->row_access_policies);
  json.at("indexes").get_to(table->indexes);
  json.at("view_dataset").get_to(table->view.default_dataset);
  if (json.contains("base")) table->base = json["base"].get<BaseTable>();
  if (json.contains("expiration")) table->expiration_micros = json["expiration"].get<int64_t>();
  return table;
}

Retired ReadRetired(const Json& json, const RowsById& rows) {
  Retired retired{.retired_micros = json.at("retired"), .kept_until_micros = json.at("kept_until")};
  if (json.contains("dataset")) retired.dataset = ReadShared<Dataset>(json["dataset"]);
  for (const Json& table : json.at("tables")) retired.tables.push_back(ReadTable(table, rows));
  for (const Json& routine : json.at("routines")) {
    retired.routines.push_back(ReadShared<Routine>(routine));
  }
  return retired;
}

std::string Text(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

void VisitRecords(const std::vector<Record>& records, std::string_view prefix,
                  const std::function<void(const Json&)>& visit) {
  for (const Record& record : records) {
    if (record.key.starts_with(prefix)) visit(Json::parse(record.text));
  }
}

RowsById ReadRows(const std::vector<Record>& records) {
  RowsById rows;
  std::unordered_map<int64_t, PartitionMap> partitions;
  VisitRecords(records, "partition/", [&](const Json& json) {
    const int64_t id = json.at("storage");
    PartitionStatistics& statistics = partitions[id][json.at("key")] = json;
    statistics.leaf_bytes = std::make_shared<const LeafSizes>(json.at("bytes").get<LeafSizes>());
    StoredRows& stored = rows[id];
    stored.id = id;
    stored.last_write = std::max(stored.last_write, statistics.last_write);
    stored.last_removal = std::max(stored.last_removal, json.at("last_removal").get<int64_t>());
  });
  for (auto& [id, map] : partitions) {
    rows[id].partition_map = std::make_shared<const PartitionMap>(std::move(map));
  }
  return rows;
}

}  // namespace

Record RemovalOf(const DatasetName& name) { return {"dataset/" + Text(name)}; }
Record RemovalOf(const TableName& name) { return {"table/" + Text(name)}; }
Record RemovalOf(const RoutineName& name) { return {"routine/" + Text(name)}; }
Record RemovalOf(const Retired& retired) {
  return {fmt::format("retired/{}", retired.retired_micros)};
}

Record RecordOf(const Dataset& dataset) {
  return {RemovalOf(dataset.name).key, Text(CommonJson(dataset))};
}

Record RecordOf(const Table& table) { return {RemovalOf(table.name).key, Text(TableJson(table))}; }

Record RecordOf(const Routine& routine) {
  return {RemovalOf(routine.name).key, Text(CommonJson(routine))};
}

Record RecordOf(const Retired& retired) {
  Json json = {{"retired", retired.retired_micros},
               {"kept_until", retired.kept_until_micros},
               {"tables", Json::array()},
               {"routines", Json::array()}};
  if (retired.dataset) json["dataset"] = CommonJson(*retired.dataset);
  for (const TablePtr& table : retired.tables) json["tables"].push_back(TableJson(*table));
  for (const RoutinePtr& routine : retired.routines)
    json["routines"].push_back(CommonJson(*routine));
  return {RemovalOf(retired).key, Text(json)};
}

Record RecordOf(const StoredRows& rows, PartitionKey partition) {
  Json json = rows.partitions().at(partition);
  json["storage"] = rows.id;
  json["key"] = partition;
  json["bytes"] = *rows.partitions().at(partition).leaf_bytes;
  json["last_removal"] = rows.last_removal;
  return {fmt::format("partition/{}/{}", rows.id, partition), Text(json)};
}

void CreateRecordTables(Connection& connection) {
  if (connection.HasTable("commits")) return;
  connection.Execute("CREATE TABLE commits (storage BIGINT, write BIGINT, micros BIGINT)");
  if (!connection.file().is_durable()) return;
  for (const char* table : {kCatalogRecords, kJobRecords}) {
    connection.Execute(
        fmt::format("CREATE TABLE {} (id BIGINT, key VARCHAR, text VARCHAR)", table));
  }
}

void AppendRecords(Connection& connection, const char* table, std::vector<Record> records) {
  std::vector<Connection::Row> rows;
  for (Record& record : records) {
    rows.push_back({connection.file().NewId(), std::move(record.key), std::move(record.text)});
  }
  connection.Append(table, rows);
}

std::vector<Record> ReadRecords(Connection& connection, const char* table) {
  std::unordered_map<std::string, std::pair<int64_t, std::string>> latest;
  const std::array<Type, 3> types = {kInt64, kString, kString};
  connection.Select(fmt::format("SELECT id, key, coalesce(text, '') FROM {}", table), types,
                    [&](std::span<const ColumnView> columns, size_t rows) {
                      for (size_t row = 0; row < rows; ++row) {
                        auto& entry = latest[std::string(columns[1].Get<std::string_view>(row))];
                        const auto id = columns[0].Get<int64_t>(row);
                        if (id < entry.first) continue;
                        entry = {id, std::string(columns[2].Get<std::string_view>(row))};
                      }
                    });
  std::map<int64_t, Record> in_order;
  for (auto& [key, entry] : latest) {
    connection.file().NoteId(entry.first);
    if (!entry.second.empty()) in_order[entry.first] = {key, std::move(entry.second)};
  }
  std::vector<Record> records;
  for (auto& [id, record] : in_order) records.push_back(std::move(record));
  return records;
}

void CompactRecords(Connection& connection) {
  const auto compact = [&](const char* table, const std::string& condition) {
    connection.Execute(
        fmt::format("DELETE FROM {0} WHERE text IS NULL OR id NOT IN "
                    "(SELECT max(id) FROM {0} GROUP BY key {1})",
                    table, condition));
  };
  compact(kCatalogRecords, "");
  compact(kJobRecords, fmt::format("QUALIFY row_number() OVER (PARTITION BY contains(key, ':{}') "
                                   "ORDER BY max(id) DESC) <= {}",
                                   kChildJobPrefix, kMaxKeptJobs));
}

void DeleteRecordsOfRows(Connection& connection, const std::vector<int64_t>& storage_ids) {
  connection.Execute(
      fmt::format("DELETE FROM commits WHERE storage IN ({})", fmt::join(storage_ids, ", ")));
  if (!connection.file().is_durable()) return;
  connection.Execute(fmt::format(
      "DELETE FROM {} WHERE starts_with(key, 'partition/') AND split_part(key, '/', 2) IN ('{}')",
      kCatalogRecords, fmt::join(storage_ids, "', '")));
}

StoredCatalog ReadCatalog(Connection& connection) {
  const std::vector<Record> records = ReadRecords(connection, kCatalogRecords);
  const RowsById rows = ReadRows(records);
  for (const auto& [id, stored] : rows) {
    connection.file().NoteWrites(id, {stored.last_write, stored.last_removal}, /*columns=*/0);
  }
  StoredCatalog stored;
  Catalog& catalog = stored.catalog;
  VisitRecords(records, "dataset/",
               [&](const Json& json) { catalog.Put(ReadShared<Dataset>(json)); });
  VisitRecords(records, "table/", [&](const Json& json) { catalog.Put(ReadTable(json, rows)); });
  VisitRecords(records, "routine/",
               [&](const Json& json) { catalog.Put(ReadShared<Routine>(json)); });
  VisitRecords(records, "retired/",
               [&](const Json& json) { stored.retired.push_back(ReadRetired(json, rows)); });
  std::ranges::sort(stored.retired, {}, &Retired::retired_micros);
  return stored;
}

}  // namespace dremlin::storage
