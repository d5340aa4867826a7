// The fields that BigQuery makes of the columns of a Parquet or ORC file, and their values.
#pragma once

#include <arrow/type_fwd.h>

#include "formats/format_reader.h"

namespace parquet::schema {
class Node;
}

namespace dremlin::formats {

struct ArrowColumn {
  Field field;
  // Without list inference, a Parquet list is a record of a repeated record of its element.
  bool wraps_list = false;
  bool wraps_element = false;
  std::vector<ArrowColumn> children;  // The fields of a struct, or the element of a list.
};

// `node` is the column in a Parquet schema, and null for ORC.
ArrowColumn DescribeColumn(const arrow::Field& field, const parquet::schema::Node* node,
                           const ReadRequest& request);

// Writes `count` values from `start` on to the rows from `row` on.
void CopyValues(const ArrowColumn& column, const arrow::Array& values, int64_t start, int64_t count,
                ColumnWriter& out, size_t row);

}  // namespace dremlin::formats
