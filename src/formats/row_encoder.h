// Turns rows into blocks of bytes that are of use only together with a schema.
#pragma once

#include <span>
#include <string>

#include "types/column_view.h"

namespace dremlin::formats {

class RowEncoder {
 public:
  virtual ~RowEncoder() = default;

  virtual std::string EncodeSchema() const = 0;
  virtual void Append(std::span<const ColumnView> columns, size_t first_row, size_t rows) = 0;
  // The rows that were appended since the last call.
  virtual std::string TakeBlock() = 0;
};

}  // namespace dremlin::formats
