// Runs SQL as query jobs and prints what comes of them.
#pragma once

#include <string>

#include "cli/bigquery_client.h"
#include "cli/options.h"

namespace dremlin::cli {

class QueryRunner {
 public:
  QueryRunner(BigQueryClient& client, QueryOptions options)
      : client_(client), options_(std::move(options)) {}

  QueryOptions& options() { return options_; }

  // Makes variables, temporary tables and transactions last from one job to the next.
  void UseSession() { wants_session_ = true; }

  // Prints the rows to standard output, and what else happened to standard error. An error shows
  // its line of the SQL, with a caret.
  void Run(const std::string& sql);

 private:
  bool IsLegacy(const std::string& sql) const;
  Json Configuration(const std::string& sql) const;
  Json Execute(const std::string& sql);
  void PrintRows(const Json& job, const std::string& elapsed);
  void PrintFugueOutputs(const Json& job, const std::string& elapsed);
  void PrintEstimate(const Json& job) const;

  BigQueryClient& client_;
  QueryOptions options_;
  bool wants_session_ = false;
  std::string session_;
};

}  // namespace dremlin::cli
