// Carries out one action.
#pragma once

#include "pipeline/run/fingerprints.h"
#include "pipeline/run/job_runner.h"

namespace dremlin::pipeline {

// Throws if a statement fails. `fingerprints` is null in a dry run.
Outcome RunAction(const JobRunner& jobs, const Action& action, const RunOptions& options,
                  Fingerprints* fingerprints);

}  // namespace dremlin::pipeline
