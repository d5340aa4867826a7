// Turns the options of `dremlin load` into a load job's configuration.
#pragma once

#include <span>
#include <string>

#include "base/json_fields.h"
#include "cli/options.h"

namespace dremlin::cli {

// A JobConfigurationLoad without its sources.
Json LoadConfiguration(const LoadOptions& options, const std::string& project);

// How a job's messages name an option, and the flag that sets it. None is part of a later one.
using OptionFlag = std::pair<std::string_view, std::string_view>;
std::span<const OptionFlag> OptionFlags();

}  // namespace dremlin::cli
