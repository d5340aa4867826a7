// BigQuery's columns as Arrow's.
#pragma once

#include <arrow/table_builder.h>

#include <span>

#include "types/column_view.h"
#include "types/schema.h"

namespace dremlin::formats {

// The two differ in GEOGRAPHY, INTERVAL and parameterized decimals, and in their annotations.
enum class ArrowUse { kParquet, kStorageApi };

class ArrowBatchBuilder {
 public:
  ArrowBatchBuilder(const Schema& schema, ArrowUse use);

  const arrow::Schema& schema() const { return *builders_->schema(); }
  void Append(std::span<const ColumnView> columns, size_t first_row, size_t rows);
  std::shared_ptr<arrow::RecordBatch> TakeBatch();

 private:
  std::unique_ptr<arrow::RecordBatchBuilder> builders_;
};

}  // namespace dremlin::formats
