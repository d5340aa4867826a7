// The views of the jobs that the warehouse remembers.
#include "warehouse/jobs/jobs.h"

#include "base/ascii.h"
#include "warehouse/information_schema/view.h"

namespace dremlin::warehouse::information_schema {
namespace {

// The member at a JSON pointer, or null.
Json At(const Json& object, const char* pointer) {
  const Json::json_pointer path(pointer);
  return object.contains(path) ? object[path] : Json();
}

Json TextAt(const Json& object, const char* pointer) {
  const Json value = At(object, pointer);
  return value.is_string() ? value : Json();
}

Json LabelsOf(const Json& configuration) {
  Json labels = Json::array();
  for (const auto& [key, value] : JsonFields(configuration).StringMap("labels")) {
    labels.push_back(Row{key, value});
  }
  return labels;
}

Json ErrorOf(const JobProgress& progress) {
  if (!progress.error) return nullptr;
  return Row{ReasonName(progress.error->reason()), NullIfEmpty(progress.error->location()), nullptr,
             progress.error->message()};
}

Json DestinationOf(const JobRequest& request, const JobProgress& progress) {
  if (progress.destination) return NameOf(*progress.destination);
  for (const char* pointer : {"/load/destinationTable", "/copy/destinationTable"}) {
    if (const Json table = At(request.configuration, pointer); table.is_object()) {
      return Row{TextAt(table, "/projectId"), TextAt(table, "/datasetId"),
                 TextAt(table, "/tableId")};
    }
  }
  return nullptr;
}

void AddJob(const JobRequest& request, const JobProgress& progress, Rows& rows) {
  const Json& configuration = request.configuration;
  const bool is_query = configuration.contains("query");
  const auto if_query = [&](const Json& value) { return is_query ? value : Json(); };
  const Json priority = TextAt(configuration, "/query/priority");
  const std::optional<int64_t> end = progress.end_micros;
  const std::optional<DmlCounts>& dml = progress.result.dml;
  Json tables = Json::array();
  for (const TableName& table : progress.cost.tables) tables.push_back(NameOf(table));
  rows.Add({request.creation_micros,
            request.name.project,
            nullptr,
            request.user_email,
            request.name.id,
            TextAt(configuration, "/jobType"),
            NullIfEmpty(progress.result.statement_type),
            if_query(priority.is_null() ? Json("INTERACTIVE") : priority),
            request.creation_micros,
            end ? Json(*end) : Json(),
            TextAt(configuration, "/query/query"),
            end ? "DONE" : "RUNNING",
            nullptr,
            if_query(progress.cost.bytes_processed),
            (end.value_or(NowMicros()) - request.creation_micros) / 1000,
            ErrorOf(progress),
            if_query(progress.cache_hit),
            DestinationOf(request, progress),
            std::move(tables),
            LabelsOf(configuration),
            if_query(progress.cost.bytes_billed),
            TextAt(progress.statistics, "/transactionInfo/transactionId"),
            NullIfEmpty(request.parent_id),
            progress.session_id.empty() ? Json() : Json(Row(1, progress.session_id)),
            dml ? Json(Row{dml->inserted, dml->deleted, dml->updated}) : Json()});
}

template <bool kOnlyCallers>
void ListJobs(const Scope& scope, Rows& rows) {
  const Warehouse& warehouse = *scope.context.warehouse;
  for (const std::shared_ptr<Job>& job : warehouse.jobs().List(scope.project)) {
    const JobRequest& request = job->request();
    if (EqualsIgnoreCase(request.location, scope.location) &&
        (!kOnlyCallers || request.user_email == warehouse.caller().email)) {
      AddJob(request, job->progress(), rows);
    }
  }
}

constexpr std::string_view kColumns =
    "creation_time TIMESTAMP, project_id STRING, project_number INT64, user_email STRING, "
    "job_id STRING, job_type STRING, statement_type STRING, priority STRING, start_time TIMESTAMP, "
    "end_time TIMESTAMP, query STRING, state STRING, reservation_id STRING, "
    "total_bytes_processed INT64, total_slot_ms INT64, "
    "error_result STRUCT<reason STRING, location STRING, debug_info STRING, message STRING>, "
    "cache_hit BOOL, "
    "destination_table STRUCT<project_id STRING, dataset_id STRING, table_id STRING>, "
    "referenced_tables ARRAY<STRUCT<project_id STRING, dataset_id STRING, table_id STRING>>, "
    "labels ARRAY<STRUCT<key STRING, value STRING>>, total_bytes_billed INT64, "
    "transaction_id STRING, parent_job_id STRING, session_info STRUCT<session_id STRING>, "
    "dml_statistics STRUCT<inserted_row_count INT64, deleted_row_count INT64, "
    "updated_row_count INT64>, total_modified_partitions INT64, transferred_bytes INT64, "
    "edition STRING";

constexpr View kViews[] = {
    {"JOBS", View::kRegion, kColumns, ListJobs<false>},
    {"JOBS_BY_PROJECT", View::kRegion, kColumns, ListJobs<false>},
    {"JOBS_BY_USER", View::kRegion, kColumns, ListJobs<true>},
};

}  // namespace

std::span<const View> JobViews() { return kViews; }

}  // namespace dremlin::warehouse::information_schema
