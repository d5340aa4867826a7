// As much of the Protocol Buffers wire format as a keyset needs: numbers and byte strings.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace dremlin::functions {

struct ProtobufField {
  uint64_t number = 0;
  uint64_t value = 0;
  std::string_view bytes;
};

// Absent if the message is malformed.
std::optional<std::vector<ProtobufField>> ReadProtobufFields(std::string_view message);

// These leave out a zero or an empty string, as proto3 does.
void AppendProtobufField(std::string& message, uint64_t number, uint64_t value);
void AppendProtobufField(std::string& message, uint64_t number, std::string_view bytes);

}  // namespace dremlin::functions
