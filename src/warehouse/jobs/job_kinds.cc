#include "warehouse/jobs/job_kinds.h"

#include "base/ascii.h"
#include "base/limits.h"
#include "catalog/json_members.h"
#include "sql/fugue/template.h"
#include "types/time_text.h"
#include "warehouse/access/resources.h"
#include "warehouse/changes/definitions.h"
#include "warehouse/changes/write.h"
#include "warehouse/changes/write_rows.h"
#include "warehouse/files/extract.h"
#include "warehouse/files/load.h"
#include "warehouse/fugue/run.h"
#include "warehouse/jobs/jobs.h"
#include "warehouse/jobs/session.h"
#include "warehouse/query/legacy_query.h"
#include "warehouse/query/table_rows.h"
#include "warehouse/script/run.h"

namespace dremlin::warehouse {
namespace {

// Puts the context in its session, if it has one, which is the job's alone while the lock is held.
std::unique_lock<std::timed_mutex> EnterSession(Context& context, const SessionRequest& request) {
  if (!request.id.empty()) {
    if (request.create)
      throw error::Invalid("createSession cannot be set together with a session_id");
    context.session = access::SessionToEnter(context, request.id);
  } else if (request.create && !context.dry_run) {
    context.session = context.warehouse->sessions().Create(context.caller().email);
  } else {
    return {};
  }
  context.job->Update([&](JobProgress& progress) { progress.session_id = context.session->id; });
  std::unique_lock lock(context.session->in_use, std::defer_lock);
  while (!lock.try_lock_for(std::chrono::milliseconds(50))) context.CheckRunning();
  return lock;
}

void ResolveSessionDataset(const Context& context, TableName& name) {
  if (!EqualsIgnoreCase(name.dataset, "_SESSION")) return;
  const DatasetName temporary = SessionDataset(context);
  name = {temporary.project, temporary.dataset, name.table};
}

void ReportStatistics(const Context& context, std::string_view kind,
                      std::initializer_list<std::pair<std::string_view, int64_t>> counts) {
  context.job->Update([&](JobProgress& progress) {
    for (const auto& [name, count] : counts) SetInt64(progress.statistics[kind], name, count);
  });
}

void ReportReading(JobProgress& progress, const formats::ReadReport& report) {
  Json& load = progress.statistics["load"];
  SetInt64(load, "inputFileBytes", report.input_bytes);
  SetInt64(load, "badRecords", report.bad_records);
  SetInt64(load, "dremlinBytesRead", report.bytes_read);
  SetUnlessEmpty(load, "dremlinNotes", report.notes);
  progress.bad_records = report.errors;
}

// A clone, a snapshot or a restore makes a whole table, and never adds to one.
void CloneWhole(const Context& context, const CopyJob& job, const TableRows& source,
                std::optional<int64_t> expiration_micros) {
  using Operation = CopyJob::Operation;
  const Destination& destination = job.destination;
  if (job.sources.size() > 1 || destination.write_disposition == WriteDisposition::kAppend) {
    throw error::Invalid("A clone, snapshot or restore takes one source table, and cannot append");
  }
  if (DecoratedName::Parse(job.sources[0]).partition_id) {
    throw error::Invalid("A clone, snapshot or restore takes a whole table, and not a partition");
  }
  if (job.operation == Operation::kRestore && source.table().kind != TableKind::kSnapshot) {
    throw error::Invalid("The source of a restore must be a table snapshot");
  }
  if (!destination.may_create) context.catalog().GetTable(destination.table.name);
  CloneTable(context, {source.table().name, source.as_of_micros()}, destination.table.name,
             job.operation == Operation::kSnapshot ? CopyKind::kSnapshot : CopyKind::kClone,
             destination.write_disposition == WriteDisposition::kEmpty ? IfExists::kFail
                                                                       : IfExists::kReplace,
             [&](Table& table) { table.expiration_micros = expiration_micros; });
}

storage::RowCounts CopyRows(const Context& context, Destination destination,
                            const std::vector<TableRows>& sources) {
  const Table& first = sources[0].table();
  for (const TableRows& source : sources) {
    if (TypesOf(source.table().schema) != TypesOf(first.schema) ||
        !std::ranges::equal(source.table().schema, first.schema, EqualsIgnoreCase, &Field::name,
                            &Field::name) ||
        source.table().partitioning != first.partitioning) {
      throw error::Invalid("Source tables {} and {} differ in schema or partitioning",
                           first.name.ToString(), source.table().name.ToString());
    }
  }
  Table copy = CopyOfDefinition(first, destination.table.name);
  copy.expiration_micros = destination.table.expiration_micros;
  destination.table = std::move(copy);
  return WriteRows(context, destination, RowOrigin::kTable, [&](const Table* /*existing*/) {
    std::vector<storage::Rows> parts;
    for (const TableRows& source : sources) parts.push_back(source.Scan());
    return parts;
  });
}

}  // namespace

void RunQueryJob(Context context, QueryJob job) {
  if (!job.is_legacy_sql && job.text.size() > limits::kMaxQueryBytes) {
    throw error::Invalid(
        "The query is too large. The maximum standard SQL query length is 1024.00K characters, "
        "including comments and white space characters.");
  }
  if (job.fugue_variables) job.text = sql::fugue::ExpandTemplate(job.text, *job.fugue_variables);
  TimeZone::Prepare(job.time_zone);
  context.default_dataset = job.default_dataset;
  context.time_zone = job.time_zone;
  context.parameters = job.parameters;
  context.query_job = &job;
  const std::unique_lock in_session = EnterSession(context, job.session);
  if (job.destination) ResolveSessionDataset(context, job.destination->table.name);
  if (job.fugue_variables) return ReportResult(context, fugue::RunScript(context, job.text));
  ReportResult(context,
               job.is_legacy_sql ? RunLegacyQuery(context, job) : RunStatements(context, job.text));
}

void RunLoadJob(Context context, const LoadJob& job) {
  const std::unique_lock in_session = EnterSession(context, job.session);
  Destination destination = job.destination;
  ResolveSessionDataset(context, destination.table.name);
  std::vector<formats::SourceFile> files = FindFiles(context, job.uris);
  if (job.upload) files = {{"(uploaded file)", job.upload->path()}};
  ReportStatistics(context, "load", {{"inputFiles", files.size()}});
  const LoadOutcome outcome =
      LoadFiles(context, std::move(files), job.options, destination, [&](const auto& source) {
        context.job->Watch(
            [source](JobProgress& progress) { ReportReading(progress, source->Report()); });
      });
  ReportStatistics(context, "load",
                   {{"outputRows", outcome.report.rows}, {"outputBytes", outcome.output_bytes}});
}

void RunCopyJob(const Context& context, const CopyJob& job) {
  std::vector<TableRows> sources;
  for (const TableName& name : job.sources) sources.emplace_back(context, name);
  Destination destination = job.destination;
  if (!job.expiration_time.empty()) {
    destination.table.expiration_micros = ParseTimestamp(job.expiration_time, {}).OrThrow().micros;
  }
  storage::RowCounts copied;
  if (job.operation == CopyJob::Operation::kCopy) {
    copied = CopyRows(context, std::move(destination), sources);
  } else {
    CloneWhole(context, job, sources[0], destination.table.expiration_micros);
    copied = {sources[0].count(), sources[0].bytes()};
  }
  ReportStatistics(context, "copy",
                   {{"copiedRows", copied.rows}, {"copiedLogicalBytes", copied.bytes}});
}

void RunExtractJob(const Context& context, const ExtractJob& job) {
  const TableRows source(context, job.source);
  const std::vector<int64_t> file_counts =
      ExtractRows(context, source.table().schema, job.uris, job.options, /*overwrite=*/true,
                  [&](const engine::RowConsumer& consume) { source.Stream(consume); });
  ReportStatistics(context, "extract", {{"inputBytes", source.bytes()}});
  context.job->Update([&](JobProgress& progress) {
    for (const int64_t count : file_counts) {
      progress.statistics["extract"]["destinationUriFileCounts"].push_back(std::to_string(count));
    }
  });
}

}  // namespace dremlin::warehouse
