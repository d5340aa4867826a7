// Parses the arguments, runs the command that they name, and reports its failure.
#pragma once

namespace dremlin::cli {

// Returns the exit status.
int RunCommandLine(int argc, char** argv);

}  // namespace dremlin::cli
