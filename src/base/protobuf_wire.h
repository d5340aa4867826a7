// Protocol buffers' wire format, for the few small messages that SQL values hold.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace dremlin::protobuf {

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
  struct Field {
    uint64_t tag = 0;
    uint64_t number = 0;
    std::string_view bytes;
  };
  Field Last(int tag) const;

  std::vector<Field> fields_;
};

}  // namespace dremlin::protobuf
