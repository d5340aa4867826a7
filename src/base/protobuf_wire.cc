#include "base/protobuf_wire.h"

#include <cstring>
#include <ranges>

namespace dremlin::protobuf {
namespace {

using enum WireType;

constexpr int kWireTypeBits = 3;

std::optional<uint64_t> TakeLength(WireType wire_type, std::string_view& bytes) {
  if (wire_type == kFixed64) return 8;
  if (wire_type == kFixed32) return 4;
  return wire_type == kLengthDelimited ? TakeVarint(bytes) : std::nullopt;
}

}  // namespace

void AppendVarint(std::string& out, uint64_t number) {
  for (; number >= 0x80; number >>= 7) out += static_cast<char>(number | 0x80);
  out += static_cast<char>(number);
}

std::optional<uint64_t> TakeVarint(std::string_view& bytes) {
  uint64_t number = 0;
  for (int shift = 0; shift < 64 && !bytes.empty(); shift += 7) {
    const auto byte = static_cast<uint8_t>(bytes.front());
    bytes.remove_prefix(1);
    number |= uint64_t{byte & 0x7FU} << shift;
    if (byte < 0x80) return number;
  }
  return std::nullopt;
}

void AppendField(std::string& out, int tag, uint64_t number) {
  AppendVarint(out, tag << kWireTypeBits | static_cast<int>(kVarint));
  AppendVarint(out, number);
}

void AppendField(std::string& out, int tag, std::string_view bytes) {
  AppendVarint(out, tag << kWireTypeBits | static_cast<int>(kLengthDelimited));
  AppendVarint(out, bytes.size());
  out += bytes;
}

std::optional<Field> TakeValue(WireType wire_type, std::string_view& bytes) {
  const auto number = wire_type == kVarint ? TakeVarint(bytes) : TakeLength(wire_type, bytes);
  if (!number || (wire_type != kVarint && *number > bytes.size())) return std::nullopt;
  if (wire_type == kVarint) return Field{.number = *number};
  Field field{.wire_type = wire_type};
  if (wire_type == kLengthDelimited) {
    field.bytes = bytes.substr(0, *number);
  } else {
    std::memcpy(&field.number, bytes.data(), *number);
  }
  bytes.remove_prefix(*number);
  return field;
}

std::optional<Field> TakeField(std::string_view& bytes) {
  const uint64_t key = TakeVarint(bytes).value_or(0);
  if (key >> kWireTypeBits == 0) return std::nullopt;
  std::optional<Field> field = TakeValue(static_cast<WireType>(key % (1 << kWireTypeBits)), bytes);
  if (field) field->tag = key >> kWireTypeBits;
  return field;
}

std::optional<Message> Message::Parse(std::string_view bytes) {
  Message message;
  while (!bytes.empty()) {
    const std::optional<Field> field = TakeField(bytes);
    if (!field) return std::nullopt;
    message.fields_.push_back(*field);
  }
  return message;
}

Field Message::Last(int tag) const {
  for (const Field& field : std::views::reverse(fields_)) {
    if (field.tag == static_cast<uint64_t>(tag)) return field;
  }
  return {};
}

uint64_t Message::Number(int tag) const { return Last(tag).number; }

std::string_view Message::Bytes(int tag) const { return Last(tag).bytes; }

std::vector<std::string_view> Message::RepeatedBytes(int tag) const {
  std::vector<std::string_view> all;
  for (const Field& field : fields_) {
    if (field.tag == static_cast<uint64_t>(tag)) all.push_back(field.bytes);
  }
  return all;
}

}  // namespace dremlin::protobuf
