#include "functions/aggregate/argument_checks.h"

namespace dremlin::functions {

void RequireInRange(std::string_view what, std::optional<int64_t> number, int64_t least,
                    int64_t most) {
  if (!number) throw error::InvalidQuery("{} cannot be NULL", what);
  if (*number >= least && *number <= most) return;
  if (most == std::numeric_limits<int64_t>::max()) {
    throw error::InvalidQuery("{} must be at least {}, but is {}", what, least, *number);
  }
  throw error::InvalidQuery("{} must be between {} and {}, but is {}", what, least, most, *number);
}

void RequireInRange(std::string_view what, const ArgumentInfo& argument, int64_t least,
                    int64_t most) {
  if (!argument.literal) return;
  const Value& value = *argument.literal;
  RequireInRange(what, value.is_null() ? std::nullopt : std::optional(value.As<int64_t>()), least,
                 most);
}

}  // namespace dremlin::functions
