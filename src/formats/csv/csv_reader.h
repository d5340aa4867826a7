// Reads CSV files, and sheets by way of CSV.
#pragma once

#include "formats/format_reader.h"

namespace dremlin::formats {

std::unique_ptr<FormatReader> MakeCsvReader(const ReadRequest& request);

}  // namespace dremlin::formats
