// A batch as bytes, for a temporary file that only this process reads back.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "types/batch.h"

namespace dremlin {

// The bytes of consecutive runs of rows may be joined, and taken back in runs of other lengths.
void AppendColumnBytes(std::string& out, const ColumnView& column, size_t rows);
void TakeColumnBytes(std::string_view& bytes, ColumnWriter& column, size_t rows);

std::string BytesOfBatch(std::span<const ColumnView> columns, size_t rows);
Batch BatchFromBytes(std::string_view bytes, std::span<const Type> types, size_t rows);

}  // namespace dremlin
