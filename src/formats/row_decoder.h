// Reads rows that arrive in messages, apart from their schema, into the columns of a table.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "types/column_writer.h"

namespace dremlin::formats {

// Thrown for a writer's schema that has fields which the table lacks.
struct ExtraFields : std::exception {
  explicit ExtraFields(std::vector<std::string> paths) : paths(std::move(paths)) {}
  std::vector<std::string> paths;
};

// For one thread.
class RowDecoder {
 public:
  virtual ~RowDecoder() = default;

  // Whether the writer's schema has that column of the table.
  virtual bool Has(size_t column) const = 0;
  // Takes what one message holds, which must outlive the reading, and returns its number of rows.
  virtual size_t Open(std::span<const std::string_view> blocks) = 0;
  // Writes to the same row of the columns, and says which of them got a value. It leaves the others
  // alone. Throws if the row is bad.
  virtual const std::vector<bool>& Read(size_t row, std::span<ColumnWriter* const> columns) = 0;
};

}  // namespace dremlin::formats
