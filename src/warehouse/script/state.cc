#include "warehouse/script/state.h"

#include "base/ascii.h"
#include "types/time_zone.h"
#include "warehouse/changes/transaction.h"
#include "warehouse/jobs/job.h"
#include "warehouse/jobs/session.h"

namespace dremlin::warehouse::script {
namespace {

constexpr std::array<std::string_view, 6> kSettings = {
    "dataset_id", "dataset_project_id", "location", "query_label", "reservation", "time_zone"};

Value StringOrNull(std::string_view text) {
  return text.empty() ? Value::Null(kString) : Value::String(text);
}

std::string JobIdOf(const Context& context) {
  return context.job ? context.job->request().name.id : "";
}

// A list such as "team:sales,stage:test".
Labels ParseQueryLabel(const std::string& text) {
  Labels labels;
  for (const auto part : std::views::split(text, ',')) {
    const std::string_view pair(part.begin(), part.end());
    const size_t colon = pair.find(':');
    if (colon == std::string_view::npos) {
      throw error::InvalidQuery("Invalid @@query_label \"{}\": expected key:value pairs", text);
    }
    labels.emplace(TrimSpace(pair.substr(0, colon)), TrimSpace(pair.substr(colon + 1)));
  }
  CheckLabels(labels);
  return labels;
}

}  // namespace

State::JobBinding::JobBinding(State& state, const Context& job) : state_(state) {
  state.job_ = &job;
  state.locals_.parameters = job.parameters;
}

Context State::StatementContext() const {
  Context context = *job_;
  context.script = this;
  context.parameters = locals_.parameters;
  context.transaction = transaction_;
  context.start_micros = transaction_ ? transaction_start_micros_ : NowMicros();
  if (context.default_dataset.dataset.empty() && !locals_.project.empty()) {
    context.default_dataset.project = locals_.project;
  }
  for (const auto& [name, value] : settings_) {
    if (name == "dataset_id") context.default_dataset.dataset = value;
    if (name == "dataset_project_id") context.default_dataset.project = value;
    if (name == "location" && !value.empty()) context.location = value;
    if (name == "time_zone") context.time_zone = value;
  }
  return context;
}

void State::SetSystemVariable(const std::string& name, const Value& value) {
  if (std::ranges::count(kSettings, name) == 0) {
    if (FindSystemVariable(name)) {
      throw error::InvalidQuery("Assignment to read-only system variable @@{}", name);
    }
    throw error::InvalidQuery("Unrecognized system variable: @@{}", name);
  }
  const std::string text(value.is_null() ? "" : value.As<std::string_view>());
  if (name == "time_zone") TimeZone::Prepare(text);
  if (name == "query_label") query_labels_ = ParseQueryLabel(text);
  settings_[name] = text;
}

void State::BeginStatement(const Context& statement) { current_job_id_ = JobIdOf(statement); }

void State::EndStatement(const StatementResult& result) {
  last_job_id_ = current_job_id_;
  row_count_ = result.dml ? std::optional(result.dml->total()) : std::nullopt;
}

void State::BeginTransaction(const Context& context) {
  if (transaction_) throw error::InvalidQuery("Nested transactions are not supported");
  transaction_ = warehouse::BeginTransaction(context);
  transaction_start_micros_ = context.start_micros;
}

void State::EndTransaction(const Context& context, bool commits) {
  if (!std::exchange(transaction_, nullptr)) {
    throw error::InvalidQuery("Cannot {} without an active transaction",
                              commits ? "COMMIT" : "ROLLBACK");
  }
  if (commits && !context.dry_run) CommitTransaction(context);
}

std::optional<Value> State::FindVariable(std::string_view name) const {
  const Variable* variable = locals_.variables.Find(name);
  return variable ? std::optional(variable->value) : std::nullopt;
}

std::optional<Value> State::FindSystemVariable(std::string_view name) const {
  if (name.starts_with("error.")) return Failure::Describe(handled_, name.substr(6));
  if (name.starts_with("script.")) return FindScriptVariable(name.substr(7));
  if (name == "row_count") return Value::Of(kInt64, row_count_);
  if (name == "current_job_id") return StringOrNull(current_job_id_);
  if (name == "last_job_id") return StringOrNull(last_job_id_);
  if (name == "project_id") return Value::String(job_->project);
  if (name == "session_id") return StringOrNull(job_->session ? job_->session->id : "");
  if (const auto found = settings_.find(name); found != settings_.end()) {
    return StringOrNull(found->second);
  }
  if (name == "time_zone") return Value::String(job_->time_zone);
  if (name == "location") return Value::String(job_->location);
  if (name == "dataset_id") return StringOrNull(job_->default_dataset.dataset);
  if (name == "dataset_project_id") return StringOrNull(job_->default_dataset.project);
  if (name == "query_label" || name == "reservation") return Value::Null(kString);
  return std::nullopt;
}

std::optional<Value> State::FindScriptVariable(std::string_view name) const {
  if (name == "job_id") return StringOrNull(JobIdOf(*job_));
  if (name == "creation_time") return Value::Of(kTimestamp, Timestamp{job_->start_micros});
  const JobProgress progress = job_->job ? job_->job->progress() : JobProgress{};
  if (name == "bytes_billed") return Value::Int64(progress.cost.bytes_billed);
  if (name == "bytes_processed") return Value::Int64(progress.cost.bytes_processed);
  if (name == "num_child_jobs") return Value::Int64(progress.child_count);
  // One machine counts as one slot.
  if (name == "slot_ms") return Value::Int64((NowMicros() - job_->start_micros) / 1000);
  return std::nullopt;
}

RoutinePtr State::FindTemporaryFunction(std::string_view name) const {
  return temporaries_.FindFunction(name);
}

std::optional<DatasetName> State::TemporaryDataset() const { return temporaries_.dataset(); }

}  // namespace dremlin::warehouse::script
