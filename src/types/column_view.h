// Reads columns that something else owns: an engine vector, a Column or a Value.
#pragma once

#include <compare>
#include <vector>

#include "types/layout.h"

namespace dremlin {

struct ColumnView {
  Type type;
  const void* data = nullptr;
  const uint64_t* validity =
      nullptr;                   // A set bit for each row that is not NULL; absent if none is.
  size_t row_mask = ~size_t{0};  // 0 if one value stands for every row.
  std::vector<ColumnView> children;

  bool is_constant() const { return row_mask == 0; }

  bool IsNull(size_t row) const {
    row &= row_mask;
    return validity != nullptr && (validity[row / 64] >> (row % 64) & 1) == 0;
  }

  // The row must not be NULL. T is a type of scalars.h, or ArraySlot.
  template <typename T>
  T Get(size_t row) const {
    row &= row_mask;
    if constexpr (std::is_same_v<T, std::string_view>) {
      return static_cast<const StringSlot*>(data)[row].view();
    } else if constexpr (std::is_same_v<T, BigNumeric>) {
      return FromSortable(Get<std::string_view>(row));
    } else if constexpr (kIsRange<T>) {
      using Bound = decltype(T::start)::value_type;
      T range{children[0].Get<Bound>(row), children[1].Get<Bound>(row)};
      if (range.start == kUnboundedStart<Bound>) range.start.reset();
      if (range.end == kUnboundedEnd<Bound>) range.end.reset();
      return range;
    } else {
      return static_cast<const T*>(data)[row];
    }
  }
};

// One value of any type, possibly NULL, inside a column.
class Cell {
 public:
  Cell(const ColumnView& column, size_t row) : column_(&column), row_(row & column.row_mask) {}

  const Type& type() const { return column_->type; }
  bool is_null() const { return column_->IsNull(row_); }

  template <typename T>
  T As() const {
    return column_->Get<T>(row_);
  }

  // The elements of an ARRAY, the fields of a STRUCT, or the two stored bounds of a RANGE.
  size_t size() const {
    return type().is(kArray) ? As<ArraySlot>().size : column_->children.size();
  }
  Cell operator[](size_t index) const {
    if (type().is(kArray)) return {column_->children[0], As<ArraySlot>().offset + index};
    return {column_->children[index], row_};
  }

 private:
  const ColumnView* column_;
  size_t row_;
};

// The order of ORDER BY and the equality of GROUP BY, for cells of equivalent types: NULL is
// least, then NaN, and each equals itself. Arrays and structs compare part by part.
std::weak_ordering Compare(Cell a, Cell b);

// Appends bytes that are the same for two cells exactly when they compare equal.
void AppendGroupingKey(std::string& key, Cell cell);

}  // namespace dremlin
