// The backslash escapes of string literals, bytes literals and quoted names.
#pragma once

#include <string>
#include <string_view>

#include "base/error.h"

namespace dremlin::sql {

// `text` is what stands between the quotes; `position` is for errors.
std::string Unescape(std::string_view text, bool is_bytes, Position position);

}  // namespace dremlin::sql
