#include "base/protobuf_wire.h"

#include <ranges>

namespace dremlin::protobuf {
namespace {

enum WireType : uint64_t { kVarint = 0, kFixed64 = 1, kLengthDelimited = 2, kFixed32 = 5 };
constexpr int kWireTypeBits = 3;

std::optional<uint64_t> TakeLength(uint64_t wire_type, std::string_view& bytes) {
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
  AppendVarint(out, tag << kWireTypeBits | kVarint);
  AppendVarint(out, number);
}

void AppendField(std::string& out, int tag, std::string_view bytes) {
  AppendVarint(out, tag << kWireTypeBits | kLengthDelimited);
  AppendVarint(out, bytes.size());
  out += bytes;
}

std::optional<Message> Message::Parse(std::string_view bytes) {
  Message message;
  while (!bytes.empty()) {
    const uint64_t key = TakeVarint(bytes).value_or(0);
    Field field{.tag = key >> kWireTypeBits};
    const uint64_t wire_type = key % (1 << kWireTypeBits);
    const auto number = wire_type == kVarint ? TakeVarint(bytes) : TakeLength(wire_type, bytes);
    if (field.tag == 0 || !number) return std::nullopt;
    if (wire_type == kVarint) {
      field.number = *number;
    } else {
      if (*number > bytes.size()) return std::nullopt;
      field.bytes = bytes.substr(0, *number);
      bytes.remove_prefix(*number);
    }
    message.fields_.push_back(field);
  }
  return message;
}

Message::Field Message::Last(int tag) const {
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
