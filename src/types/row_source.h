// Rows from outside the engine's tables (files, results, request bodies), read on all cores.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "types/batch.h"

namespace dremlin {

// A run of consecutive rows that one thread reads.
class RowPart {
 public:
  virtual ~RowPart() = default;
  // Writes up to `capacity` rows from row 0 on, and returns how many; 0 once the part is used up.
  // There is an entry for each column of the source, which is null if the column is not wanted.
  virtual size_t Read(std::span<ColumnWriter* const> columns, size_t capacity) = 0;
};

// One pass over a source.
class RowScan {
 public:
  virtual ~RowScan() = default;
  // The parts in row order, then null. Calls never overlap, so this should leave the parsing to
  // the part. Parts are read at the same time, and none outlives the scan.
  virtual std::unique_ptr<RowPart> NextPart() = 0;
};

class RowSource {
 public:
  virtual ~RowSource() = default;
  virtual std::vector<Type> ColumnTypes() const = 0;
  virtual size_t EstimatedRows() const = 0;
  virtual std::unique_ptr<RowScan> Scan() const = 0;
};

// A part that reads one batch.
std::unique_ptr<RowPart> PartOfBatch(std::shared_ptr<const Batch> batch);

std::shared_ptr<const RowSource> SourceOfBatches(std::vector<Type> types,
                                                 std::vector<std::shared_ptr<const Batch>> batches);

}  // namespace dremlin
