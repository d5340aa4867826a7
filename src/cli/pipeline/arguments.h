// The arguments of `dremlin pipeline`.
#pragma once

#include "cli/arguments.h"

namespace dremlin::cli {

// Parsing sets `run` to the command that was chosen.
void AddPipelineCommands(CLI::App& app, ClientOptions& client, std::function<int()>& run);

}  // namespace dremlin::cli
