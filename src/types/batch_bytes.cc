#include "types/batch_bytes.h"

namespace dremlin {
namespace {

// A length takes one byte, or this one and four more.
constexpr uint8_t kLongLength = 255;

// Returns the end of what it wrote.
template <typename T>
char* Put(char* out, const T& value) {
  if constexpr (std::is_same_v<T, std::string_view>) {
    out = Put(out, static_cast<uint8_t>(std::min<size_t>(value.size(), kLongLength)));
    if (value.size() >= kLongLength) out = Put(out, static_cast<uint32_t>(value.size()));
    return std::ranges::copy(value, out).out;
  } else {
    std::memcpy(out, &value, sizeof value);
    return out + sizeof value;
  }
}

template <typename T>
void PutScalars(std::string& bytes, const ColumnView& column, size_t first, size_t end) {
  size_t most = (end - first) * (1 + sizeof(T));
  if constexpr (std::is_same_v<T, std::string_view>) {
    for (size_t row = first; row < end; ++row)
      most += column.IsNull(row) ? 0 : column.Get<T>(row).size();
  }
  bytes.resize(bytes.size() + most);
  char* out = bytes.data() + bytes.size() - most;
  for (size_t row = first; row < end; ++row) {
    const bool is_null = column.IsNull(row);
    out = Put(out, is_null);
    if (!is_null) out = Put(out, column.Get<T>(row));
  }
  bytes.resize(out - bytes.data());
}

template <typename T>
T Take(std::string_view& bytes) {
  T value{};
  size_t size = sizeof value;
  if constexpr (std::is_same_v<T, std::string_view>) {
    size = Take<uint8_t>(bytes);
    if (size == kLongLength) size = Take<uint32_t>(bytes);
    value = bytes.substr(0, size);
  } else {
    std::memcpy(&value, bytes.data(), size);
  }
  bytes.remove_prefix(size);
  return value;
}

bool IsNested(const Type& type) { return type.is(kArray) || type.is(kStruct); }

void PutRows(std::string& bytes, const ColumnView& column, size_t first, size_t end) {
  if (!IsNested(column.type)) {
    return VisitScalarType(column.type,
                           [&]<typename T>(const T&) { PutScalars<T>(bytes, column, first, end); });
  }
  for (size_t row = first; row < end; ++row) {
    bytes += static_cast<char>(column.IsNull(row));
    if (column.IsNull(row)) continue;
    if (column.type.is(kArray)) {
      const auto [offset, size] = column.Get<ArraySlot>(row);
      bytes.resize(bytes.size() + sizeof(uint32_t));
      Put(&bytes[bytes.size() - sizeof(uint32_t)], static_cast<uint32_t>(size));
      PutRows(bytes, column.children[0], offset, offset + size);
    } else {
      const size_t own = row & column.row_mask;
      for (const ColumnView& field : column.children) PutRows(bytes, field, own, own + 1);
    }
  }
}

void TakeRows(std::string_view& bytes, ColumnWriter& column, size_t first, size_t end) {
  if (!IsNested(column.type())) {
    return VisitScalarType(column.type(), [&]<typename T>(const T&) {
      std::string_view rest = bytes;
      for (size_t row = first; row < end; ++row) {
        Take<bool>(rest) ? column.SetNull(row) : column.Set(row, Take<T>(rest));
      }
      bytes = rest;
    });
  }
  for (size_t row = first; row < end; ++row) {
    if (Take<bool>(bytes)) {
      column.SetNull(row);
    } else if (column.type().is(kArray)) {
      column.BeginArray(row);
      const size_t size = Take<uint32_t>(bytes);
      const size_t offset = column.AppendElements(row, size);
      TakeRows(bytes, column.child(0), offset, offset + size);
    } else {
      for (size_t i = 0; i < column.type().fields().size(); ++i) {
        TakeRows(bytes, column.child(i), row, row + 1);
      }
    }
  }
}

}  // namespace

void AppendColumnBytes(std::string& out, const ColumnView& column, size_t rows) {
  PutRows(out, column, 0, rows);
}

void TakeColumnBytes(std::string_view& bytes, ColumnWriter& column, size_t rows) {
  TakeRows(bytes, column, 0, rows);
}

std::string BytesOfBatch(std::span<const ColumnView> columns, size_t rows) {
  std::string bytes;
  for (const ColumnView& column : columns) AppendColumnBytes(bytes, column, rows);
  return bytes;
}

Batch BatchFromBytes(std::string_view bytes, std::span<const Type> types, size_t rows) {
  Batch batch(types, rows);
  for (ColumnWriter* column : batch.Writers()) TakeColumnBytes(bytes, *column, rows);
  batch.Finish(rows);
  return batch;
}

}  // namespace dremlin
