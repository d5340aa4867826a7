// What the query command does only for FugueSQL.
#pragma once

#include <filesystem>

#include "base/json_fields.h"
#include "cli/options.h"

namespace dremlin::cli {

// Adds the dialect and the variables to a JobConfigurationQuery, if the dialect is FugueSQL.
void AddFugueOptions(Json& query, const QueryOptions& options);

// Writes one of a job's dremlinCharts to a file whose name is not yet taken.
std::filesystem::path WriteChart(const Json& chart, const std::filesystem::path& folder);

}  // namespace dremlin::cli
