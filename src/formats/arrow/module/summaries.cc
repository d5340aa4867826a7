#include "formats/arrow/module/summaries.h"

#include <arrow/array/util.h>
#include <arrow/scalar.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/schema.h>
#include <parquet/metadata.h>
#include <parquet/size_statistics.h>
#include <parquet/statistics.h>

#include "base/encoding.h"
#include "formats/arrow/module/status.h"

namespace dremlin::formats {
namespace {

// The bytes that BigQuery counts for a value, or 0 if that depends on the value.
int64_t WidthOf(TypeKind kind) {
  if (kind == kBool) return 1;
  if (kind == kNumeric) return 16;
  if (kind == kBigNumeric) return 32;
  return kind == kStruct || HasStringSlots(kind) ? 0 : 8;
}

void AddLeafKinds(const ArrowColumn& column, std::vector<TypeKind>& kinds) {
  if (column.children.empty()) kinds.push_back(column.field.kind);
  for (const ArrowColumn& child : column.children) AddLeafKinds(child, kinds);
}

int64_t LogicalBytesOf(const parquet::ColumnChunkMetaData& chunk, TypeKind kind) {
  const auto statistics = chunk.statistics();
  const int64_t nulls =
      statistics != nullptr && statistics->HasNullCount() ? statistics->null_count() : 0;
  const int64_t values = chunk.num_values() - nulls;
  if (WidthOf(kind) > 0) return values * WidthOf(kind);
  const auto sizes = chunk.size_statistics();
  if (sizes == nullptr || !sizes->unencoded_byte_array_data_bytes)
    return chunk.total_uncompressed_size();
  return 2 * values + *sizes->unencoded_byte_array_data_bytes;
}

// Nothing if it is no value that BigQuery can hold.
std::optional<Value> BoundOf(const arrow::Scalar& scalar, const ArrowColumn& column) {
  if (column.field.kind == kString &&
      !IsValidUtf8(static_cast<const arrow::BaseBinaryScalar&>(scalar).view())) {
    return std::nullopt;
  }
  Column value(column.field.kind, 1);
  try {
    CopyValues(column, *Check(arrow::MakeArrayFromScalar(scalar, 1)), 0, 1, value, 0);
  } catch (const Error&) {
    return std::nullopt;
  }
  return Value(Cell(value.View(), 0));
}

// The bounds of a FLOAT64 leave out NaN, so they are of no use.
void AddBounds(const parquet::ColumnChunkMetaData& chunk, const arrow::DataType& type,
               const ArrowColumn& column, ColumnSummary& summary) {
  const TypeKind kind = column.field.kind;
  const auto statistics = chunk.statistics();
  const bool is_ordered =
      kind == kInt64 || kind == kDate || kind == kDatetime || kind == kTimestamp || kind == kString;
  if (!is_ordered || column.field.mode == Mode::kRepeated || statistics == nullptr ||
      !statistics->HasMinMax()) {
    return;
  }
  std::shared_ptr<arrow::Scalar> least;
  std::shared_ptr<arrow::Scalar> greatest;
  if (!parquet::arrow::StatisticsAsScalars(*statistics, &least, &greatest).ok() ||
      !least->type->Equals(type) || (kind == kString && type.id() != arrow::Type::STRING)) {
    return;
  }
  summary.least = BoundOf(*least, column);
  summary.greatest = summary.least ? BoundOf(*greatest, column) : std::nullopt;
  if (!summary.greatest) summary.least.reset();
}

}  // namespace

void AddLeaves(const parquet::arrow::SchemaField& field, std::vector<int>& leaves) {
  if (field.is_leaf()) leaves.push_back(field.column_index);
  for (const auto& child : field.children) AddLeaves(child, leaves);
}

GroupSummary SummarizeRowGroup(const parquet::RowGroupMetaData& group,
                               const parquet::arrow::SchemaManifest& manifest,
                               const std::vector<ArrowColumn>& columns) {
  GroupSummary summary(columns.size());
  for (size_t i = 0; i < columns.size(); ++i) {
    const parquet::arrow::SchemaField& field = manifest.schema_fields[i];
    std::vector<int> leaves;
    std::vector<TypeKind> kinds;
    AddLeaves(field, leaves);
    AddLeafKinds(columns[i], kinds);
    for (size_t leaf = 0; leaf < leaves.size(); ++leaf) {
      const auto chunk = group.ColumnChunk(leaves[leaf]);
      summary[i].logical_bytes += LogicalBytesOf(*chunk, kinds.at(leaf));
      if (field.is_leaf()) AddBounds(*chunk, *field.field->type(), columns[i], summary[i]);
    }
  }
  return summary;
}

GroupSummary SummarizeStripe(int64_t rows, int64_t stored_bytes,
                             const std::vector<ArrowColumn>& columns) {
  GroupSummary summary;
  for (const ArrowColumn& column : columns) {
    const int64_t width = column.field.mode == Mode::kRepeated ? 0 : WidthOf(column.field.kind);
    summary.push_back({width > 0 ? rows * width : stored_bytes / std::ssize(columns)});
  }
  return summary;
}

}  // namespace dremlin::formats
