// Decides which field of a table each column of a CSV file fills, and which values are NULL.
#pragma once

#include "formats/csv/records.h"
#include "formats/format_reader.h"

namespace dremlin::formats {

// For each column of the file, its field, or nothing if it has none.
using ColumnTargets = std::vector<std::optional<size_t>>;
inline bool HasTarget(std::optional<size_t> target) { return target.has_value(); }

// `header` may be empty.
ColumnTargets MatchColumns(const std::vector<std::string>& header, const Schema& schema,
                           const ReadOptions& options);

bool NamesAnyField(const std::vector<std::string>& header, const Schema& schema,
                   const ReadOptions& options);

// Whether the options make the field NULL, whatever its column's type.
inline bool IsNullMarker(const CsvField& field, const CsvOptions& options) {
  if (options.null_markers.empty()) return field.text.empty() && !field.quoted;
  return std::ranges::find(options.null_markers, field.text) != options.null_markers.end();
}

// The names that a header gives its columns. One that is unnamed stays so.
std::vector<std::string> NamesOfHeader(const std::vector<std::string>& header,
                                       const ReadOptions& options);

}  // namespace dremlin::formats
