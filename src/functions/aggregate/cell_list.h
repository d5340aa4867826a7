// A growing list of values of one type, for aggregates that must keep their input.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "types/batch.h"

namespace dremlin::functions {

class CellList {
 public:
  void Append(Cell cell);
  void Append(const CellList& other);

  size_t size() const { return size_; }
  // The list must not be empty. The view is valid until the list next grows.
  ColumnView View() const { return column_->View(); }

  // The rows that ORDER BY would put at these positions, which count from 0 and never decrease.
  std::vector<size_t> RowsAtRanks(std::span<const size_t> ranks) const;

 private:
  void Grow(const Type& type, size_t count);

  std::unique_ptr<Column> column_;
  size_t size_ = 0;
  size_t capacity_ = 0;
};

// The position, from 0, of the first of `count` sorted values that has at least the given share of
// them at or before it.
size_t NearestRank(uint64_t count, uint64_t numerator, uint64_t denominator);
size_t NearestRank(uint64_t count, double fraction);

// An integer that sorts as the number does in ORDER BY, and the way back.
int64_t ToSortKey(double number);
double FromSortKey(int64_t key);

}  // namespace dremlin::functions
