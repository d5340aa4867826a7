// The record of one run: its steps, how far they have come, and how it ended.
#pragma once

#include <functional>
#include <mutex>
#include <stop_token>
#include <string>
#include <vector>

#include "base/clock.h"
#include "base/json_fields.h"

namespace dremlin::pipeline {

enum class State {
  kPending,
  kRunning,
  kSucceeded,
  kFailed,
  kCancelled,
  kSkipped,
  kDisabled,
  kUnchanged,
};

// As REST spells it: "PENDING" and so on.
std::string_view StateName(State state);

// Some rows as text.
struct ShownRows {
  std::vector<std::string> columns;
  std::vector<std::vector<std::string>> values;
};

struct Outcome {
  State state = State::kSucceeded;
  std::string message;
  ShownRows rows;
};

struct LogEntry {
  std::string sql;
  std::string job_id;
  std::string error;
};

// One action in one run.
struct Step {
  Json action;  // Its id, type, file and dependencies.
  Outcome outcome{State::kPending};
  int64_t start_millis = 0;
  int64_t end_millis = 0;
  std::vector<LogEntry> log;
};

// Safe to use from many threads.
class Run {
 public:
  // `head` holds the members of REST's Run that are known from the start.
  explicit Run(Json head) : head_(std::move(head)) {}

  void Begin(const std::string& project, std::vector<Step> steps);
  void Update(size_t step, const std::function<void(Step&)>& change);
  // `error` says why it could not begin, if it could not.
  void End(std::string error);

  void Cancel() { stop_.request_stop(); }
  std::stop_token stop_token() const { return stop_.get_token(); }

  // REST's Run without its "actions", and those.
  Json Summary() const;
  Json Steps() const;

 private:
  State OverallState() const;

  std::stop_source stop_;
  mutable std::mutex mutex_;
  Json head_;
  int64_t start_millis_ = NowMillis();
  int64_t end_millis_ = 0;
  std::string error_;
  std::vector<Step> steps_;
};

}  // namespace dremlin::pipeline
