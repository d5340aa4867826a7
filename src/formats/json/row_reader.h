// Turns one JSON object into one row, for a line of a file or a row of insertAll.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "base/error.h"
#include "formats/cells/cell_parser.h"
#include "formats/options.h"
#include "types/column_writer.h"
#include "types/schema.h"

namespace dremlin::formats {

// For one thread at a time.
class JsonRowReader {
 public:
  // As insertAll reads: a JSON column's value is a string of JSON text.
  JsonRowReader(const Schema& schema, bool ignore_unknown_values);
  // As a load reads: a JSON column's value stands for itself.
  JsonRowReader(const Schema& schema, const ReadOptions& options, const Spellings& spellings);
  ~JsonRowReader();

  // Writes the row of each column, or returns why the object is bad, with the field's path as the
  // location. The text is valid UTF-8. A bad row may be written again.
  std::optional<Error> Read(std::string_view object, std::span<ColumnWriter* const> columns,
                            size_t row);

  // The column is still checked, but may be left unwritten.
  void MarkUnwanted(size_t column);

  // Whether the last object had a key for the column. If not, the column was set to NULL (or an
  // empty array), even a REQUIRED one if it has a default for the caller to fill in.
  bool HadKey(size_t column) const;

 private:
  class Reader;
  std::unique_ptr<Reader> reader_;
};

}  // namespace dremlin::formats
