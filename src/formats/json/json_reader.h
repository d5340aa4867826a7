// Reads newline-delimited JSON files.
#pragma once

#include "formats/format_reader.h"

namespace dremlin::formats {

std::unique_ptr<FormatReader> MakeJsonReader(const ReadRequest& request);

}  // namespace dremlin::formats
