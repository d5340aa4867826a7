// Runs the SQL of one step as query jobs.
#pragma once

#include <functional>
#include <stop_token>
#include <string>

#include "pipeline/run/run.h"
#include "warehouse/jobs/job.h"
#include "warehouse/rehearsal.h"

namespace dremlin::pipeline {

struct JobRunner {
  // Waits for the job, and throws its error.
  warehouse::StatementResult Run(const std::string& sql) const;
  // The same runner, but for dry runs that `rehearsal` follows and that are not logged.
  JobRunner Rehearsing(warehouse::Rehearsal& rehearsal) const;

  warehouse::Context context;  // With no job.
  Labels labels;
  std::stop_token stop;
  std::function<void(LogEntry)> log;  // May be empty.
};

}  // namespace dremlin::pipeline
