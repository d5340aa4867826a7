// Reads Avro, Parquet and ORC files, whose columns match the table's by name.
#pragma once

#include "formats/format_reader.h"

namespace dremlin::formats {

std::unique_ptr<FormatReader> MakeTypedReader(const ReadRequest& request);

}  // namespace dremlin::formats
