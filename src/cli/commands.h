// The commands. Each returns its exit status, or throws what went wrong.
#pragma once

#include "cli/options.h"

namespace dremlin::cli {

int Serve(const ServeOptions& options);

}  // namespace dremlin::cli
