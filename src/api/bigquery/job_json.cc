#include "api/bigquery/job_json.h"

#include "api/bigquery/call.h"
#include "api/http/errors.h"
#include "catalog/resource_json.h"
#include "catalog/schema_json.h"

namespace dremlin::bigquery {
namespace {

using warehouse::JobProgress;
using warehouse::JobRequest;

// BigQuery names the query text "query" in a job, and "q" as the parameter of a call.
Error Located(const Error& error, std::string_view location) {
  if (error.reason() != Reason::kInvalidQuery || !error.location().empty()) return error;
  return {error.reason(), error.message(), std::string(location)};
}

Json QueryStatistics(const JobRequest& job, const JobProgress& progress) {
  const warehouse::StatementResult& result = progress.result;
  Json json = result.statistics;
  SetUnlessEmpty(json, "statementType", result.statement_type);
  if (!progress.end_micros) return json;
  SetInt64(json, "totalBytesProcessed", progress.cost.bytes_processed);
  SetInt64(json, "totalBytesBilled", job.dry_run ? 0 : progress.cost.bytes_billed);
  SetInt64(json, "totalPartitionsProcessed", progress.cost.partitions);
  json["cacheHit"] = progress.cache_hit;
  for (const TableName& table : progress.cost.tables) {
    json["referencedTables"].push_back(ReferenceJson(table));
  }
  if (job.dry_run) {
    json["totalBytesProcessedAccuracy"] = "PRECISE";
    if (!result.schema.empty()) json["schema"] = SchemaJson(result.schema);
  } else if (result.dml) {
    AddDmlCounts(json, *result.dml);
  }
  return json;
}

Json Statistics(const JobRequest& job, const JobProgress& progress) {
  Json json = progress.statistics;
  SetMillis(json, "creationTime", job.creation_micros);
  SetMillis(json, "startTime", job.creation_micros);
  if (progress.end_micros) {
    SetMillis(json, "endTime", *progress.end_micros);
    SetMillis(json, "totalSlotMs", *progress.end_micros - job.creation_micros);
  }
  SetUnlessEmpty(json, "parentJobId", job.parent_id);
  if (progress.child_count > 0) SetInt64(json, "numChildJobs", progress.child_count);
  if (!progress.session_id.empty()) json["sessionInfo"]["sessionId"] = progress.session_id;
  if (job.configuration.contains("query")) {
    json["query"] = QueryStatistics(job, progress);
    if (progress.end_micros) SetInt64(json, "totalBytesProcessed", progress.cost.bytes_processed);
  }
  return json;
}

Json Configuration(const JobRequest& job, const JobProgress& progress) {
  Json json = job.configuration;
  const auto query = json.find("query");
  if (query == json.end() || !query->is_object()) return json;
  query->emplace("priority", "INTERACTIVE");
  if (progress.destination && !JsonFields(*query).Has("destinationTable")) {
    (*query)["destinationTable"] = ReferenceJson(*progress.destination);
    query->emplace("writeDisposition", "WRITE_TRUNCATE");
  }
  return json;
}

Json Status(const JobProgress& progress) {
  Json json = {{"state", StateName(progress)}};
  if (progress.error) {
    json["errorResult"] = http::ErrorProto(Located(*progress.error, "query"));
    json["errors"].push_back(json["errorResult"]);
  }
  for (const Error& error : progress.bad_records) json["errors"].push_back(http::ErrorProto(error));
  return json;
}

}  // namespace

Json JobJson(const http::Request& request, const warehouse::Job& job) {
  const JobRequest& asked = job.request();
  const JobProgress progress = job.progress();
  return {{"kind", "bigquery#job"},
          {"etag", Etag({.modified_micros = progress.end_micros.value_or(asked.creation_micros)})},
          {"id", fmt::format("{}:{}.{}", asked.name.project, asked.location, asked.name.id)},
          {"selfLink", SelfLink(request, asked.name.project, "/jobs/" + asked.name.id)},
          {"user_email", asked.user_email},
          {"principal_subject", "user:" + asked.user_email},
          {"jobCreationReason", {{"code", "REQUESTED"}}},
          {"jobReference", JobReferenceJson(asked)},
          {"configuration", Configuration(asked, progress)},
          {"statistics", Statistics(asked, progress)},
          {"status", Status(progress)}};
}

Json JobReferenceJson(const JobRequest& job) {
  Json json = {{"projectId", job.name.project}, {"location", job.location}};
  if (!job.dry_run) json["jobId"] = job.name.id;
  return json;
}

std::string_view StateName(const JobProgress& progress) {
  return progress.end_micros ? "DONE" : "RUNNING";
}

void AddDmlCounts(Json& object, const warehouse::DmlCounts& counts) {
  SetInt64(object, "numDmlAffectedRows", counts.total());
  Json& statistics = object["dmlStats"] = Json::object();
  if (counts.inserted > 0) SetInt64(statistics, "insertedRowCount", counts.inserted);
  if (counts.updated > 0) SetInt64(statistics, "updatedRowCount", counts.updated);
  if (counts.deleted > 0) SetInt64(statistics, "deletedRowCount", counts.deleted);
}

void ThrowIfFailed(const JobProgress& progress) {
  if (progress.error) throw Located(*progress.error, "q");
}

}  // namespace dremlin::bigquery
