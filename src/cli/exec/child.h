// Runs a command as if the user had run it directly, and leaves nothing of it behind.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace dremlin::cli {

using Environment = std::map<std::string, std::string>;

Environment CurrentEnvironment();

enum class Output { kShown, kDiscarded };

// Passes on the signals that are sent to us, and returns the exit status as a shell gives it.
int RunChild(const std::vector<std::string>& command, const Environment& environment,
             Output output = Output::kShown);

// Ends what the children started and did not wait for, except daemons in sessions of their own.
void EndOrphans();

}  // namespace dremlin::cli
