// Reads the stripes of an ORC file as Arrow batches.
#pragma once

#include <arrow/adapters/orc/adapter.h>

#include <memory>
#include <vector>

namespace dremlin::formats {

using OrcBytes = std::shared_ptr<arrow::io::RandomAccessFile>;

// `columns` are places in the file's schema, in order. Timestamps come in microseconds.
std::shared_ptr<arrow::RecordBatch> ReadOrcStripe(const OrcBytes& file, arrow::MemoryPool* pool,
                                                  int stripe, const std::vector<int>& columns);

}  // namespace dremlin::formats
