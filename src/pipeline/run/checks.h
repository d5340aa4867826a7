// Assertions and unit tests, which show the rows that fail them.
#pragma once

#include "pipeline/project/graph.h"
#include "pipeline/run/job_runner.h"

namespace dremlin::pipeline {

Outcome CheckAssertion(const JobRunner& jobs, const Action& assertion);

// The order of the rows counts only if the tested query has ORDER BY.
Outcome RunUnitTest(const JobRunner& jobs, const Action& test);

}  // namespace dremlin::pipeline
