#include "catalog/resource_json.h"

#include "base/encoding.h"
#include "catalog/json_members.h"
#include "catalog/schema_json.h"

namespace dremlin {
namespace {

// Some clients clear a default by sending 0.
std::optional<int64_t> ReadDuration(const JsonFields& json, std::string_view name) {
  const std::optional<int64_t> duration = json.Int64(name);
  return duration == 0 ? std::nullopt : duration;
}

}  // namespace

Json ReferenceJson(const DatasetName& name) {
  return {{"projectId", name.project}, {"datasetId", name.dataset}};
}

Json ReferenceJson(const TableName& name) {
  return {{"projectId", name.project}, {"datasetId", name.dataset}, {"tableId", name.table}};
}

Json ReferenceJson(const RoutineName& name) {
  return {{"projectId", name.project}, {"datasetId", name.dataset}, {"routineId", name.routine}};
}

DatasetName DatasetNameFromJson(const JsonFields& reference, std::string_view project) {
  DatasetName name{ReadString(reference, "projectId"), reference.RequiredString("datasetId")};
  if (name.project.empty()) name.project = project;
  return name;
}

TableName TableNameFromJson(const JsonFields& reference, std::string_view project) {
  DatasetName parent = DatasetNameFromJson(reference, project);
  return {std::move(parent.project), std::move(parent.dataset),
          reference.RequiredString("tableId")};
}

std::string Etag(const Metadata& metadata) {
  return ToBase64(std::to_string(metadata.modified_micros));
}

Json MetadataJson(const Metadata& metadata) {
  Json json = {{"etag", Etag(metadata)}};
  SetUnlessEmpty(json, "description", metadata.description);
  SetUnlessEmpty(json, "friendlyName", metadata.friendly_name);
  SetUnlessEmpty(json, "labels", metadata.labels);
  SetMillis(json, "creationTime", metadata.creation_micros);
  SetMillis(json, "lastModifiedTime", metadata.modified_micros);
  for (const auto& [name, text] : metadata.kept_fields) {
    if (name != kIamPolicyField) json[name] = Json::parse(text);
  }
  return json;
}

void ApplyJson(Metadata& metadata, const JsonFields& json,
               std::initializer_list<std::string_view> kept_fields) {
  metadata.description = ReadString(json, "description");
  metadata.friendly_name = ReadString(json, "friendlyName");
  metadata.labels = json.StringMap("labels");
  for (const std::string_view name : kept_fields) {
    metadata.kept_fields.erase(std::string(name));
    if (const Json* value = json.Find(name)) metadata.kept_fields.emplace(name, value->dump());
  }
}

Json ResourceJson(const Dataset& dataset) {
  Json json = MetadataJson(dataset.metadata);
  json["kind"] = "bigquery#dataset";
  json["id"] = dataset.name.ToString();
  json["datasetReference"] = ReferenceJson(dataset.name);
  json["location"] = dataset.location;
  json["type"] = "DEFAULT";
  SetInt64(json, "defaultTableExpirationMs", dataset.default_table_expiration_ms);
  SetInt64(json, "defaultPartitionExpirationMs", dataset.default_partition_expiration_ms);
  SetUnlessEmpty(json, "defaultCollation", dataset.default_collation);
  SetUnlessEmpty(json, "defaultRoundingMode", RoundingModeName(dataset.default_rounding_mode));
  if (dataset.is_case_insensitive) json["isCaseInsensitive"] = true;
  SetInt64(json, "maxTimeTravelHours", dataset.max_time_travel_hours);
  return json;
}

void ApplyJson(Dataset& dataset, const JsonFields& json) {
  ApplyJson(dataset.metadata, json,
            {"access", "defaultEncryptionConfiguration", "resourceTags", "storageBillingModel"});
  if (std::string location = ReadString(json, "location"); !location.empty()) {
    dataset.location = std::move(location);
  }
  dataset.default_table_expiration_ms = ReadDuration(json, "defaultTableExpirationMs");
  dataset.default_partition_expiration_ms = ReadDuration(json, "defaultPartitionExpirationMs");
  dataset.default_collation = ReadString(json, "defaultCollation");
  dataset.default_rounding_mode = RoundingModeNamed(ReadString(json, "defaultRoundingMode"));
  dataset.is_case_insensitive = ReadFlag(json, "isCaseInsensitive");
  dataset.max_time_travel_hours =
      ReadDuration(json, "maxTimeTravelHours").value_or(kMaxTimeTravelHours);
}

}  // namespace dremlin
