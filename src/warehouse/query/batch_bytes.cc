#include "warehouse/query/batch_bytes.h"

namespace dremlin::warehouse {
namespace {

template <typename T>
void Put(std::string& out, const T& value) {
  if constexpr (std::is_same_v<T, std::string_view>) {
    Put(out, static_cast<uint32_t>(value.size()));
    out += value;
  } else {
    out.append(reinterpret_cast<const char*>(&value), sizeof value);
  }
}

template <typename T>
T Take(std::string_view& bytes) {
  T value{};
  size_t size = sizeof value;
  if constexpr (std::is_same_v<T, std::string_view>) {
    size = Take<uint32_t>(bytes);
    value = bytes.substr(0, size);
  } else {
    std::memcpy(&value, bytes.data(), size);
  }
  bytes.remove_prefix(size);
  return value;
}

void PutCell(std::string& out, Cell cell) {
  Put(out, cell.is_null());
  if (cell.is_null()) return;
  if (cell.type().is(kArray)) Put(out, static_cast<uint32_t>(cell.size()));
  if (cell.type().is(kArray) || cell.type().is(kStruct)) {
    for (size_t i = 0; i < cell.size(); ++i) PutCell(out, cell[i]);
  } else {
    VisitScalarType(cell.type(), [&]<typename T>(const T&) { Put(out, cell.As<T>()); });
  }
}

void TakeCell(std::string_view& bytes, Output out) {
  if (Take<bool>(bytes)) {
    out.SetNull();
  } else if (out.type().is(kArray)) {
    out.BeginArray();
    for (auto left = Take<uint32_t>(bytes); left > 0; --left) TakeCell(bytes, out.AppendElement());
  } else if (out.type().is(kStruct)) {
    for (size_t i = 0; i < out.type().fields().size(); ++i) TakeCell(bytes, out.field(i));
  } else {
    VisitScalarType(out.type(), [&]<typename T>(const T&) { out.Set(Take<T>(bytes)); });
  }
}

}  // namespace

std::string BytesOfBatch(std::span<const ColumnView> columns, size_t rows) {
  std::string bytes;
  for (const ColumnView& column : columns) {
    for (size_t row = 0; row < rows; ++row) PutCell(bytes, {column, row});
  }
  return bytes;
}

Batch BatchFromBytes(std::string_view bytes, std::span<const Type> types, size_t rows) {
  Batch batch(types, rows);
  for (size_t column = 0; column < types.size(); ++column) {
    for (size_t row = 0; row < rows; ++row) TakeCell(bytes, {batch.writer(column), row});
  }
  batch.Finish(rows);
  return batch;
}

}  // namespace dremlin::warehouse
