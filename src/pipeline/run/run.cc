#include "pipeline/run/run.h"

#include "catalog/json_members.h"

namespace dremlin::pipeline {
namespace {

void SetTimes(Json& json, int64_t start_millis, int64_t end_millis) {
  if (start_millis != 0) json["startTime"] = start_millis;
  if (end_millis != 0) json["endTime"] = end_millis;
}

Json StepJson(const Step& step) {
  Json json = step.action;
  json["state"] = StateName(step.outcome.state);
  SetUnlessEmpty(json, "message", step.outcome.message);
  SetTimes(json, step.start_millis, step.end_millis);
  if (const ShownRows& rows = step.outcome.rows; !rows.values.empty()) {
    json["rows"] = {{"columns", rows.columns}, {"values", rows.values}};
  }
  Json& log = json["log"] = Json::array();
  for (const LogEntry& entry : step.log) {
    log.push_back({{"sql", entry.sql}});
    SetUnlessEmpty(log.back(), "jobId", entry.job_id);
    SetUnlessEmpty(log.back(), "error", entry.error);
  }
  return json;
}

}  // namespace

std::string_view StateName(State state) {
  constexpr std::array<std::string_view, 8> kNames = {
      "PENDING", "RUNNING", "SUCCEEDED", "FAILED", "CANCELLED", "SKIPPED", "DISABLED", "UNCHANGED"};
  return kNames[static_cast<size_t>(state)];
}

void Run::Begin(const std::string& project, std::vector<Step> steps) {
  const std::scoped_lock lock(mutex_);
  head_["project"] = project;
  steps_ = std::move(steps);
}

void Run::Update(size_t step, const std::function<void(Step&)>& change) {
  const std::scoped_lock lock(mutex_);
  change(steps_[step]);
}

void Run::End(std::string error) {
  const std::scoped_lock lock(mutex_);
  error_ = std::move(error);
  end_millis_ = NowMillis();
}

State Run::OverallState() const {
  const auto has = [&](State state) {
    return std::ranges::any_of(steps_, [&](const Step& s) { return s.outcome.state == state; });
  };
  if (end_millis_ == 0) return State::kRunning;
  if (has(State::kCancelled) || (!error_.empty() && stop_.stop_requested()))
    return State::kCancelled;
  return has(State::kFailed) || !error_.empty() ? State::kFailed : State::kSucceeded;
}

Json Run::Summary() const {
  const std::scoped_lock lock(mutex_);
  Json json = head_;
  json["state"] = StateName(OverallState());
  SetUnlessEmpty(json, "error", error_);
  SetTimes(json, start_millis_, end_millis_);
  std::map<std::string, int> counts;
  for (const Step& step : steps_) ++counts[std::string(StateName(step.outcome.state))];
  json["counts"] = counts;
  return json;
}

Json Run::Steps() const {
  const std::scoped_lock lock(mutex_);
  Json json = Json::array();
  for (const Step& step : steps_) json.push_back(StepJson(step));
  return json;
}

}  // namespace dremlin::pipeline
