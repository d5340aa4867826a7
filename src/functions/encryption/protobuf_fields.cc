#include "functions/encryption/protobuf_fields.h"

namespace dremlin::functions {
namespace {

enum WireType : uint64_t { kVarint = 0, kLengthDelimited = 2 };
constexpr int kWireTypeBits = 3;

std::optional<uint64_t> TakeVarint(std::string_view& rest) {
  uint64_t value = 0;
  for (int shift = 0; shift < 64 && !rest.empty(); shift += 7) {
    const uint64_t byte = static_cast<unsigned char>(rest[0]);
    rest.remove_prefix(1);
    value |= (byte & 0x7F) << shift;
    if (byte < 0x80) return value;
  }
  return std::nullopt;
}

void AppendVarint(std::string& out, uint64_t value) {
  for (; value >= 0x80; value >>= 7) out += static_cast<char>(value | 0x80);
  out += static_cast<char>(value);
}

}  // namespace

std::optional<std::vector<ProtobufField>> ReadProtobufFields(std::string_view message) {
  std::vector<ProtobufField> fields;
  while (!message.empty()) {
    const std::optional<uint64_t> tag = TakeVarint(message);
    const std::optional<uint64_t> value = TakeVarint(message);
    if (!tag || !value) return std::nullopt;
    const uint64_t number = *tag >> kWireTypeBits;
    const uint64_t wire_type = *tag - (number << kWireTypeBits);
    if (wire_type == kVarint) {
      fields.push_back({.number = number, .value = *value});
    } else if (wire_type == kLengthDelimited && *value <= message.size()) {
      fields.push_back({.number = number, .bytes = message.substr(0, *value)});
      message.remove_prefix(*value);
    } else {
      return std::nullopt;
    }
  }
  return fields;
}

void AppendProtobufField(std::string& message, uint64_t number, uint64_t value) {
  if (value == 0) return;
  AppendVarint(message, number << kWireTypeBits | kVarint);
  AppendVarint(message, value);
}

void AppendProtobufField(std::string& message, uint64_t number, std::string_view bytes) {
  if (bytes.empty()) return;
  AppendVarint(message, number << kWireTypeBits | kLengthDelimited);
  AppendVarint(message, bytes.size());
  message += bytes;
}

}  // namespace dremlin::functions
