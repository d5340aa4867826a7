#include "formats/avro/encoding.h"
#include "formats/avro/schema.h"
#include "formats/typed/typed_file.h"

namespace dremlin::formats::avro {
namespace {

using enum Node::Encoding;

void Decode(const Node& node, std::string_view& in, ColumnWriter& column, size_t row);

template <typename T>
double TakeFloating(std::string_view& in) {
  T number = 0;
  std::memcpy(&number, TakeFixed(in, sizeof number).data(), sizeof number);
  return number;
}

template <typename T>
const T& TakeChoice(std::string_view& in, const std::vector<T>& choices) {
  const int64_t index = TakeLong(in);
  if (index < 0 || index >= std::ssize(choices)) ThrowCorrupt("an index is out of range");
  return choices[index];
}

template <typename ColumnAt>
void DecodeFields(const Node& record, std::string_view& in, ColumnAt column, size_t row) {
  size_t index = 0;
  for (const Node& child : record.children) {
    if (child.encoding != kNull) Decode(child, in, column(index++), row);
  }
}

void DecodeArray(const Node& node, std::string_view& in, ColumnWriter& column, size_t row) {
  column.BeginArray(row);
  for (int64_t count = TakeLong(in); count != 0; count = TakeLong(in)) {
    // A negative count is followed by the size in bytes. No element is empty.
    if (count < 0) TakeLong(in);
    if (count > std::ssize(in) || count < -std::ssize(in)) ThrowCorrupt("an array is too long");
    for (int64_t i = std::abs(count); i > 0; --i) {
      const Node* element = node.children.data();
      if (element->encoding == kUnion) {
        std::string_view ahead = in;
        if (TakeChoice(ahead, element->children).encoding == kNull) {
          throw error::Invalid("An array cannot hold null. Field: {}.", node.field.name);
        }
      }
      const size_t element_row = column.AppendElements(row);
      Decode(*element, in, column.child(0), element_row);
    }
  }
}

void DecodeUnion(const Node& node, std::string_view& in, ColumnWriter& column, size_t row) {
  const Node& chosen = TakeChoice(in, node.children);
  if (chosen.encoding == kNull) return SetMissing(column, row);
  if (!node.is_record_of_branches) return Decode(chosen, in, column, row);
  size_t index = 0;
  for (const Node& branch : node.children) {
    if (branch.encoding == kNull) continue;
    ColumnWriter& field = column.child(index++);
    &branch == &chosen ? Decode(branch, in, field, row) : SetMissing(field, row);
  }
}

void Decode(const Node& node, std::string_view& in, ColumnWriter& column, size_t row) {
  switch (node.encoding) {
    case kNull:
      return;
    case kBoolean:
      return column.Set(row, TakeFixed(in, 1)[0] != 0);
    case kLong:
      if (node.field.kind == kInt64) return column.Set(row, TakeLong(in));
      return StoreTime(TakeLong(in), node.unit, node.field.name, {column, row});
    case kFloat:
      return column.Set(row, TakeFloating<float>(in));
    case kDouble:
      return column.Set(row, TakeFloating<double>(in));
    case kSized:
    case kFixed: {
      const auto bytes = node.encoding == kFixed ? TakeFixed(in, node.size) : TakeBytes(in);
      if (!node.decimal_scale) return StoreText(bytes, node.field.name, {column, row});
      return StoreDecimal(bytes, *node.decimal_scale, node.field.name, {column, row});
    }
    case kEnum:
      return column.Set(row, TakeChoice(in, node.symbols));
    case kRecord:
      return DecodeFields(node, in, [&](size_t i) -> auto& { return column.child(i); }, row);
    case kRepeated:
      return DecodeArray(node, in, column, row);
    case kUnion:
      return DecodeUnion(node, in, column, row);
  }
}

}  // namespace

void DecodeRow(const Node& record, std::string_view& in, std::span<ColumnWriter* const> columns,
               size_t row) {
  DecodeFields(record, in, [&](size_t i) -> auto& { return *columns[i]; }, row);
}

}  // namespace dremlin::formats::avro
