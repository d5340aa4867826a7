// Protocol buffers' wire format, for messages that have no generated code.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace dremlin::protobuf {

enum class WireType { kVarint = 0, kFixed64 = 1, kLengthDelimited = 2, kFixed32 = 5 };

// It has bytes if it is length-delimited, and else a number.
struct Field {
  uint64_t tag = 0;
  WireType wire_type = WireType::kVarint;
  uint64_t number = 0;
  std::string_view bytes;
};

// These remove a field, or only a value, from the front of `bytes`; nullopt if it is malformed.
std::optional<Field> TakeField(std::string_view& bytes);
std::optional<Field> TakeValue(WireType wire_type, std::string_view& bytes);

void AppendVarint(std::string& out, uint64_t number);
// Removes the number from the front of `bytes`; nullopt if they do not start with one.
std::optional<uint64_t> TakeVarint(std::string_view& bytes);

void AppendField(std::string& out, int tag, uint64_t number);
void AppendField(std::string& out, int tag, std::string_view bytes);

// A view of a message's fields. An absent field is 0 or empty, and the last occurrence wins.
class Message {
 public:
  // The bytes must outlive the message. Nullopt if they are malformed.
  static std::optional<Message> Parse(std::string_view bytes);

  uint64_t Number(int tag) const;
  std::string_view Bytes(int tag) const;
  std::vector<std::string_view> RepeatedBytes(int tag) const;

 private:
  Field Last(int tag) const;

  std::vector<Field> fields_;
};

}  // namespace dremlin::protobuf
