// Turns the options of `dremlin load` into a load job's configuration.
#pragma once

#include <string>

#include "base/json_fields.h"
#include "cli/options.h"

namespace dremlin::cli {

// A JobConfigurationLoad without its sources.
Json LoadConfiguration(const LoadOptions& options, const std::string& project);

}  // namespace dremlin::cli
