// BigQuery's rules for the values of a stored column: their size, and what is refused.
#pragma once

#include <span>

#include "types/column_view.h"
#include "types/schema.h"

namespace dremlin {

// The bytes that BigQuery counts for those rows, for storage and for queries alike.
int64_t LogicalBytes(const ColumnView& column, size_t first_row, size_t rows);

// A column's leaves are its fields that are not STRUCTs, at any depth and in order; or else itself.
size_t LeafCount(const Type& type);
// Adds the logical bytes of each leaf in those rows.
void AddLeafBytes(const ColumnView& column, size_t first_row, size_t rows,
                  std::span<int64_t> leaves);

// Throws for a NULL in a REQUIRED field or in an array, and for a value past its maximum length.
void CheckValues(const Field& field, const ColumnView& column, size_t rows);

}  // namespace dremlin
