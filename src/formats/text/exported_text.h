// A scalar value as exported files spell it, which a load reads back.
#pragma once

#include <string>

#include "types/column_view.h"
#include "types/schema.h"

namespace dremlin::formats {

// The cell is not NULL, an ARRAY or a STRUCT.
void AppendExportedText(std::string& out, Cell cell);

// Quotes the text if it must. An empty string is quoted, which tells it from NULL.
void AppendCsvField(std::string& out, std::string_view text, char delimiter);

// Avro and Parquet hold a RANGE as a record of these fields.
Schema BoundsOf(const Field& range);
// Of one of the two cells of a RANGE.
bool IsUnbounded(Cell bound);

}  // namespace dremlin::formats
