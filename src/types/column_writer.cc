#include "types/column_writer.h"

namespace dremlin {

void ColumnWriter::SetNull(size_t row) {
  if (validity_ == nullptr) AllocateValidity();
  validity_[row / 64] &= ~(uint64_t{1} << (row % 64));
  if (type_.is(kArray)) {
    BeginArray(row);
    return;
  }
  // The engine requires the fields of a NULL struct to be NULL.
  for (const auto& field : children_) field->SetNull(row);
}

void ColumnWriter::Reset(size_t row) {
  if (validity_ != nullptr) validity_[row / 64] |= uint64_t{1} << (row % 64);
  if (type_.is(kArray)) return;
  for (const auto& field : children_) field->Reset(row);
}

void ColumnWriter::GrowElements(size_t count) {
  element_capacity_ = std::max(element_count_ + count, element_capacity_ * 2);
  ReserveElements(element_capacity_);
}

void ColumnWriter::Copy(size_t row, Cell cell) {
  if (cell.is_null()) {
    SetNull(row);
  } else if (type_.is(kArray)) {
    BeginArray(row);
    const size_t size = cell.size();
    const size_t first = AppendElements(row, size);
    for (size_t i = 0; i < size; ++i) child(0).Copy(first + i, cell[i]);
  } else if (type_.is(kStruct)) {
    for (size_t i = 0; i < cell.size(); ++i) child(i).Copy(row, cell[i]);
  } else {
    VisitScalarType(type_, [&]<typename T>(const T&) { Set(row, cell.As<T>()); });
  }
}

void ColumnWriter::CopyRows(size_t row, const ColumnView& source, size_t source_row, size_t count) {
  const size_t width = SlotBytes(type_.kind());
  if (width == 0 || type_.is(kArray) || source.is_constant()) {
    for (size_t i = 0; i < count; ++i) Copy(row + i, Cell(source, source_row + i));
    return;
  }
  if (HasStringSlots(type_.kind())) {
    for (size_t i = 0; i < count; ++i) {
      if (!source.IsNull(source_row + i))
        Set(row + i, source.Get<std::string_view>(source_row + i));
    }
  } else if (count > 0) {
    std::memcpy(static_cast<char*>(data_) + row * width,
                static_cast<const char*>(source.data) + source_row * width, count * width);
  }
  for (size_t i = 0; source.validity != nullptr && i < count; ++i) {
    if (source.IsNull(source_row + i)) SetNull(row + i);
  }
}

}  // namespace dremlin
