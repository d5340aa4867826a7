// Autodetect for CSV: the header, the columns' types and how their values are spelled.
#pragma once

#include "formats/csv/csv_file.h"

namespace dremlin::formats {

struct CsvDetection {
  Schema schema;
  Spellings spellings;
  // Of all files. A lenient load finds each file's own.
  std::optional<CsvLayout> layout;
  bool sampled_in_part = false;
};

// If the request has a schema, that is kept.
CsvDetection DetectCsv(const ReadRequest& request);

}  // namespace dremlin::formats
