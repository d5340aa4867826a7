// Runs jobs, and remembers the latest.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "warehouse/context.h"
#include "warehouse/jobs/job.h"

namespace dremlin::warehouse {

class Jobs {
 public:
  // The newest first, children included.
  std::vector<std::shared_ptr<Job>> List(std::string_view project) const;
};

// Runs one statement of a script as a job of its own, whose cost also counts for the script.
// `script_statistics` is REST's ScriptStatistics. What `run` throws is recorded and thrown on.
StatementResult RunChildJob(const Context& context, std::string_view text,
                            nlohmann::json script_statistics,
                            const std::function<StatementResult(const Context&)>& run);

}  // namespace dremlin::warehouse
