// Columns and batches of rows that own their memory.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "types/column_writer.h"

namespace dremlin {

class Column final : public ColumnWriter {
 public:
  Column(Type type, size_t capacity);

  // Grows the column, keeping its rows. Earlier views become invalid.
  void Reserve(size_t capacity);
  // Valid until the column is next written.
  ColumnView View() const;
  size_t MemoryBytes() const;

 private:
  std::string_view KeepString(std::string_view text) override;
  void AllocateValidity() override;
  void ReserveElements(size_t capacity) override;
  Column& owned_child(size_t index) const { return static_cast<Column&>(*children_[index]); }

  size_t capacity_ = 0;
  std::vector<uint64_t> slots_;
  std::vector<uint64_t> validity_bits_;
  std::vector<std::vector<char>> string_blocks_;
};

// Some rows of a table or a result, by column. It is written once and then only read.
class Batch {
 public:
  Batch(std::span<const Type> types, size_t capacity);
  static Batch CopyOf(std::span<const ColumnView> columns, size_t rows);

  ColumnWriter& writer(size_t column) { return *columns_[column]; }
  std::vector<ColumnWriter*> Writers();
  // Ends the writing.
  void Finish(size_t rows);

  size_t rows() const { return rows_; }
  std::span<const ColumnView> columns() const { return views_; }
  Cell At(size_t row, size_t column) const { return {views_[column], row}; }
  size_t MemoryBytes() const;

 private:
  std::vector<std::unique_ptr<Column>> columns_;
  std::vector<ColumnView> views_;
  size_t rows_ = 0;
};

}  // namespace dremlin
