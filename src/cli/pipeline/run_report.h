// Tells people how a run goes.
#pragma once

#include <set>
#include <string>

#include "base/json_fields.h"
#include "cli/terminal.h"

namespace dremlin::cli {

class RunReport {
 public:
  // Prints the steps that have ended since the last call, and shows which are running.
  void Show(const Json& run);
  // Prints the totals. Throws unless the run has succeeded.
  void Finish(const Json& run);

 private:
  ProgressLine progress_;
  std::set<std::string> printed_;
};

}  // namespace dremlin::cli
