// Autodetect for JSON: records, arrays, the types of values and how they are spelled.
#pragma once

#include "formats/cells/cell_parser.h"
#include "formats/format_reader.h"

namespace dremlin::formats {

struct JsonDetection {
  Schema schema;
  Spellings spellings;
  bool sampled_in_part = false;
};

// If the request has a schema, that is kept.
JsonDetection DetectJson(const ReadRequest& request);

}  // namespace dremlin::formats
