// The canonical text in which a JSON value is stored.
#pragma once

#include <string>
#include <string_view>

#include "base/error.h"

namespace dremlin {

enum class WideNumberMode { kExact, kRound };

// No white space, keys sorted, the first of duplicate keys kept.
Checked<std::string> CanonicalJson(std::string_view text,
                                   WideNumberMode mode = WideNumberMode::kExact);

// Appends UTF-8 text as a quoted JSON string.
void AppendJsonString(std::string& out, std::string_view text);

// Appends a finite number as canonical text has it: 1.0, 0.25, 1e+20.
void AppendJsonNumber(std::string& out, double number);

// Whether the text of a JSON number keeps its value when it is stored.
bool IsExactJsonNumber(std::string_view number);

}  // namespace dremlin
