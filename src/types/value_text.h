// A value of any type as text: what FORMAT writes for %t and %T.
#pragma once

#include <string>
#include <string_view>

#include "types/column_view.h"
#include "types/time_zone.h"

namespace dremlin {

// For people to read, with no quotes and no type names: [a, b], (1, 2026-01-31).
void AppendPrintable(std::string& out, Cell cell, const TimeZone& zone = {});

// A SQL literal of the value or of a wider type: ["a", "b"], (1, DATE "2026-01-31").
void AppendLiteral(std::string& out, Cell cell);
std::string ToLiteral(Cell cell);

// These use double quotes, or single ones where that saves an escape.
std::string StringLiteral(std::string_view text);
std::string BytesLiteral(std::string_view bytes);

}  // namespace dremlin
