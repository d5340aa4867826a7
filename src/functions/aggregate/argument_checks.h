// Checks of the constant arguments of aggregate and window functions.
#pragma once

#include <limits>

#include "functions/function.h"

namespace dremlin::functions {

// `what` names the argument in the error, as in "The offset of LAG".
void RequireInRange(std::string_view what, std::optional<int64_t> number, int64_t least,
                    int64_t most = std::numeric_limits<int64_t>::max());

// The same for an INT64 argument, if its value is known.
void RequireInRange(std::string_view what, const ArgumentInfo& argument, int64_t least,
                    int64_t most = std::numeric_limits<int64_t>::max());

}  // namespace dremlin::functions
