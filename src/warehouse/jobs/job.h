// One job: what was asked, how far it has come, and how it ended.
#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <nlohmann/json.hpp>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/error.h"
#include "catalog/names.h"
#include "warehouse/statement_result.h"

namespace dremlin::warehouse {

struct JobName {
  std::string project;
  std::string id;
  auto operator<=>(const JobName&) const = default;
};

// What never changes about a job.
struct JobRequest {
  JobName name;
  std::string location;
  std::string parent_id;  // Of a script's statement.
  std::string user_email;
  int64_t creation_micros = 0;
  nlohmann::json configuration;  // REST's JobConfiguration, with "jobType" filled in.
};

struct Cost {
  int64_t bytes_processed = 0;
  int64_t bytes_billed = 0;
  int64_t partitions = 0;
  std::set<TableName> tables;

  Cost& operator+=(const Cost& other);
};

struct JobProgress {
  std::optional<int64_t> end_micros;  // Set once the job is done.
  std::optional<Error> error;
  std::vector<Error> bad_records;
  Cost cost;
  bool cache_hit = false;
  std::string session_id;
  int64_t child_count = 0;
  std::optional<TableName> destination;  // Of a query: the named or the anonymous table.
  StatementResult result;
  // Further members of REST's statistics, such as "load" or "scriptStatistics".
  nlohmann::json statistics = nlohmann::json::object();
};

// Safe to use from many threads.
class Job {
 public:
  explicit Job(JobRequest request, Job* parent = nullptr);

  const JobRequest& request() const { return request_; }
  JobProgress progress() const;

 private:
  JobRequest request_;
};

}  // namespace dremlin::warehouse
