// Writes values into a column, whether the engine owns its memory or a Column does.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "types/column_view.h"

namespace dremlin {

// Rows start out not NULL, and each must be given a value or SetNull.
class ColumnWriter {
 public:
  ColumnWriter(const ColumnWriter&) = delete;
  ColumnWriter& operator=(const ColumnWriter&) = delete;
  virtual ~ColumnWriter() = default;

  const Type& type() const { return type_; }

  // T is a type of scalars.h, std::string or std::string_view. Text is copied.
  template <typename T>
  void Set(size_t row, const T& value) {
    if constexpr (std::is_convertible_v<T, std::string_view>) {
      const std::string_view text = value;
      const bool fits = text.size() <= StringSlot::kMaxInlineBytes;
      static_cast<StringSlot*>(data_)[row] = StringSlot(fits ? text : KeepString(text));
    } else if constexpr (std::is_same_v<T, BigNumeric>) {
      const SortableBigNumeric bytes = ToSortable(value);
      Set(row, std::string_view(bytes.data(), bytes.size()));
    } else if constexpr (kIsRange<T>) {
      using Bound = decltype(T::start)::value_type;
      child(0).Set(row, value.start.value_or(kUnboundedStart<Bound>));
      child(1).Set(row, value.end.value_or(kUnboundedEnd<Bound>));
    } else {
      static_assert(!std::is_same_v<T, int> && !std::is_same_v<T, size_t>, "INT64 is int64_t");
      static_cast<T*>(data_)[row] = value;
    }
  }

  void SetNull(size_t row);
  // Forgets what was written to the row, so that it can be written again.
  void Reset(size_t row);

  // A STRUCT is written through its fields, at the same row. An ARRAY's one child is its elements.
  ColumnWriter& child(size_t index) { return *children_[index]; }

  // Starts an empty array. Its elements must be appended before another array is started.
  void BeginArray(size_t row) { static_cast<ArraySlot*>(data_)[row] = {element_count_, 0}; }
  // Adds elements to the row's array, and returns the row of the first in child(0).
  size_t AppendElements(size_t row, size_t count = 1) {
    if (element_count_ + count > element_capacity_) GrowElements(count);
    static_cast<ArraySlot*>(data_)[row].size += count;
    element_count_ += count;
    return element_count_ - count;
  }

  // The source's type must be equivalent to this column's.
  void Copy(size_t row, Cell cell);
  void CopyRows(size_t row, const ColumnView& source, size_t source_row, size_t count);

 protected:
  explicit ColumnWriter(Type type) : type_(std::move(type)) {}

  // Returns a copy that lives as long as the column.
  virtual std::string_view KeepString(std::string_view text) = 0;
  // Points validity_ at all-set bits.
  virtual void AllocateValidity() = 0;
  // Makes room for that many rows in child(0), keeping those it has.
  virtual void ReserveElements(size_t capacity) = 0;

  Type type_;
  void* data_ = nullptr;
  uint64_t* validity_ = nullptr;
  std::vector<std::unique_ptr<ColumnWriter>> children_;
  size_t element_count_ = 0;

 private:
  void GrowElements(size_t count);

  size_t element_capacity_ = 0;
};

// The place of one value that is about to be written.
class Output {
 public:
  Output(ColumnWriter& column, size_t row) : column_(&column), row_(row) {}

  const Type& type() const { return column_->type(); }

  // Besides what ColumnWriter::Set takes: a Cell, an optional, or a vector for an ARRAY.
  template <typename T>
  void Set(const T& value) const {
    column_->Set(row_, value);
  }
  void Set(Cell cell) const { column_->Copy(row_, cell); }
  template <typename T>
  void Set(const std::optional<T>& value) const {
    value ? Set(*value) : SetNull();
  }
  template <typename T>
  void Set(const std::vector<T>& elements) const {
    BeginArray();
    for (const T& element : elements) AppendElement().Set(element);
  }
  void SetNull() const { column_->SetNull(row_); }

  Output field(size_t index) const { return {column_->child(index), row_}; }
  void BeginArray() const { column_->BeginArray(row_); }
  Output AppendElement() const { return {column_->child(0), column_->AppendElements(row_)}; }

 private:
  ColumnWriter* column_;
  size_t row_;
};

}  // namespace dremlin
