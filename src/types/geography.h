// GEOGRAPHY values as files, the REST API and FORMAT see them. A value is an opaque encoding.
#pragma once

#include <string>
#include <string_view>

#include "base/error.h"

namespace dremlin {

// Reads WKT, GeoJSON or hexadecimal WKB. All but a single point loads the geography module, and
// throws if that is missing.
Checked<std::string> ParseGeography(std::string_view text);
Checked<std::string> GeographyFromWkb(std::string_view bytes);

void AppendWkt(std::string& out, std::string_view geography);
std::string GeographyToWkb(std::string_view geography);

// The size that BigQuery stores and bills.
size_t GeographyLogicalBytes(std::string_view geography);

}  // namespace dremlin
