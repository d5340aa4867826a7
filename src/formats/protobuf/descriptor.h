// The message types of a self-contained DescriptorProto.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/protobuf_wire.h"

namespace dremlin::formats {

// With the numbers of descriptor.proto.
enum class ProtoType {
  kDouble = 1,
  kFloat,
  kInt64,
  kUint64,
  kInt32,
  kFixed64,
  kFixed32,
  kBool,
  kString,
  kGroup,
  kMessage,
  kBytes,
  kUint32,
  kEnum,
  kSfixed32,
  kSfixed64,
  kSint32,
  kSint64,
};

std::string_view ProtoTypeName(ProtoType type);
protobuf::WireType WireTypeOf(ProtoType type);

struct ProtoMessage;
using ProtoEnum = std::map<int64_t, std::string>;

struct ProtoField {
  std::string column;  // Its name, or what its column_name option says.
  uint64_t number = 0;
  ProtoType type = ProtoType::kInt64;
  bool is_repeated = false;
  std::optional<std::string> default_text;
  std::string type_name;
  const ProtoMessage* message = nullptr;
  const ProtoEnum* labels = nullptr;  // An enum's definition may be absent.
};

struct ProtoMessage {
  std::string name;
  std::vector<ProtoField> fields;
};

class ProtoDescriptor {
 public:
  // Throws if the bytes are malformed, or name a message type that they do not define.
  explicit ProtoDescriptor(std::string_view bytes);
  ProtoDescriptor(const ProtoDescriptor&) = delete;
  ProtoDescriptor& operator=(const ProtoDescriptor&) = delete;

  const ProtoMessage& root() const { return messages_.front(); }

 private:
  void AddMessage(std::string_view bytes, const std::string& scope, int depth);
  void Resolve(ProtoField& field, std::string_view scope);

  std::deque<ProtoMessage> messages_;
  std::map<std::string, const ProtoMessage*, std::less<>> messages_by_name_;
  std::map<std::string, ProtoEnum, std::less<>> enums_;
};

}  // namespace dremlin::formats
