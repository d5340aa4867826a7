// What the footer of a Parquet or ORC file tells of a group of rows: sizes, and bounds of values.
#pragma once

#include "formats/arrow/module/columns.h"

namespace parquet {
class RowGroupMetaData;
namespace arrow {
struct SchemaField;
struct SchemaManifest;
}  // namespace arrow
}  // namespace parquet

namespace dremlin::formats {

// Adds the numbers of the Parquet columns that the field is stored in.
void AddLeaves(const parquet::arrow::SchemaField& field, std::vector<int>& leaves);

GroupSummary SummarizeRowGroup(const parquet::RowGroupMetaData& group,
                               const parquet::arrow::SchemaManifest& manifest,
                               const std::vector<ArrowColumn>& columns);

// Arrow shows no statistics of ORC, so a column of no fixed width gets an equal share of the bytes.
GroupSummary SummarizeStripe(int64_t rows, int64_t stored_bytes,
                             const std::vector<ArrowColumn>& columns);

}  // namespace dremlin::formats
