#include "formats/protobuf/descriptor.h"

#include "base/error.h"
#include "base/limits.h"

namespace dremlin::formats {
namespace {

using protobuf::Message;
using protobuf::WireType;

// The numbers of the fields of descriptor.proto's own messages.
constexpr int kName = 1;
constexpr int kMessageFields = 2;
constexpr int kMessageNestedTypes = 3;
constexpr int kMessageEnums = 4;
constexpr int kEnumValues = 2;
constexpr int kEnumValueNumber = 2;
constexpr int kFieldNumber = 3;
constexpr int kFieldLabel = 4;
constexpr int kFieldType = 5;
constexpr int kFieldTypeName = 6;
constexpr int kFieldDefault = 7;
constexpr int kFieldOptions = 8;
constexpr int kColumnNameOption = 454'943'157;
constexpr uint64_t kRepeatedLabel = 3;

constexpr size_t kMaxNameBytes = 1'024;

Message Parsed(std::string_view bytes) {
  if (std::optional<Message> message = Message::Parse(bytes)) return *std::move(message);
  throw error::Invalid("Invalid proto schema: it is not a DescriptorProto");
}

std::string NameIn(const Message& message, int tag) {
  const std::string_view name = message.Bytes(tag);
  if (name.size() > kMaxNameBytes) throw error::Invalid("Invalid proto schema: a name is too long");
  return std::string(name);
}

ProtoField ReadField(const Message& message) {
  const uint64_t type = message.Number(kFieldType);
  ProtoField field{.column = NameIn(Parsed(message.Bytes(kFieldOptions)), kColumnNameOption),
                   .number = message.Number(kFieldNumber),
                   .is_repeated = message.Number(kFieldLabel) == kRepeatedLabel,
                   .type_name = NameIn(message, kFieldTypeName)};
  if (field.column.empty()) field.column = NameIn(message, kName);
  if (field.number == 0 || type > static_cast<uint64_t>(ProtoType::kSint64) ||
      (type == 0 && field.type_name.empty())) {
    throw error::Invalid("Invalid proto schema: field {} needs a number and a type", field.column);
  }
  field.type = type == 0 ? ProtoType::kMessage : static_cast<ProtoType>(type);
  if (field.type == ProtoType::kGroup) throw error::Unsupported("protocol buffer groups");
  if (const auto given = message.RepeatedBytes(kFieldDefault); !given.empty()) {
    field.default_text = given.back();
  }
  return field;
}

// Writers need not define these.
const ProtoMessage* WellKnownMessage(std::string_view name) {
  using enum ProtoType;
  static const std::vector<ProtoMessage> known = [] {
    std::vector<ProtoMessage> messages;
    for (const auto& [wrapped, type] : {std::pair{"Bool", kBool},
                                        {"Bytes", kBytes},
                                        {"Double", kDouble},
                                        {"Float", kFloat},
                                        {"Int32", kInt32},
                                        {"Int64", kInt64},
                                        {"String", kString},
                                        {"UInt32", kUint32},
                                        {"UInt64", kUint64}}) {
      messages.push_back({fmt::format("google.protobuf.{}Value", wrapped), {{"value", 1, type}}});
    }
    for (const char* time : {"google.protobuf.Timestamp", "google.protobuf.Duration"}) {
      messages.push_back({time, {{"seconds", 1, kInt64}, {"nanos", 2, kInt32}}});
    }
    return messages;
  }();
  const auto found =
      std::ranges::find(known, name.substr(name.starts_with('.')), &ProtoMessage::name);
  return found == known.end() ? nullptr : &*found;
}

// A name is relative to the innermost scope that has it. The descriptor does not say in which
// package it is, so leading parts of the name are dropped until it is found.
template <typename Definitions>
const Definitions::mapped_type* Lookup(const Definitions& definitions, std::string_view scope,
                                       std::string_view name) {
  while (true) {
    for (size_t end = scope.size(); end != scope.npos; end = scope.substr(0, end).rfind('.')) {
      const auto found = definitions.find(fmt::format("{}.{}", scope.substr(0, end), name));
      if (found != definitions.end()) return &found->second;
    }
    const size_t dot = name.find('.');
    if (dot == name.npos) return nullptr;
    if (dot == 0) scope = {};
    name.remove_prefix(dot + 1);
  }
}

}  // namespace

std::string_view ProtoTypeName(ProtoType type) {
  constexpr std::array kNames = {"double",  "float", "int64",    "uint64",   "int32",   "fixed64",
                                 "fixed32", "bool",  "string",   "group",    "message", "bytes",
                                 "uint32",  "enum",  "sfixed32", "sfixed64", "sint32",  "sint64"};
  return kNames.at(static_cast<size_t>(type) - 1);
}

WireType WireTypeOf(ProtoType type) {
  using enum ProtoType;
  if (type == kDouble || type == kFixed64 || type == kSfixed64) return WireType::kFixed64;
  if (type == kFloat || type == kFixed32 || type == kSfixed32) return WireType::kFixed32;
  return type == kString || type == kBytes || type == kMessage ? WireType::kLengthDelimited
                                                               : WireType::kVarint;
}

ProtoDescriptor::ProtoDescriptor(std::string_view bytes) {
  if (bytes.size() > 2 * limits::kMebibyte) throw error::Invalid("The proto schema is too large");
  AddMessage(bytes, "", 0);
  for (ProtoMessage& message : messages_) {
    for (ProtoField& field : message.fields) Resolve(field, message.name);
  }
}

void ProtoDescriptor::AddMessage(std::string_view bytes, const std::string& scope, int depth) {
  if (depth > 2 * limits::kMaxRecordDepth || scope.size() > 2 * kMaxNameBytes) {
    throw error::Invalid("Invalid proto schema: its types nest too deeply");
  }
  const Message definition = Parsed(bytes);
  ProtoMessage& message = messages_.emplace_back();
  message.name = scope + '.' + NameIn(definition, kName);
  messages_by_name_.emplace(message.name, &message);
  for (const std::string_view field : definition.RepeatedBytes(kMessageFields)) {
    message.fields.push_back(ReadField(Parsed(field)));
  }
  for (const std::string_view enum_bytes : definition.RepeatedBytes(kMessageEnums)) {
    const Message enumeration = Parsed(enum_bytes);
    ProtoEnum& labels = enums_[message.name + '.' + NameIn(enumeration, kName)];
    for (const std::string_view value_bytes : enumeration.RepeatedBytes(kEnumValues)) {
      const Message value = Parsed(value_bytes);
      labels.emplace(static_cast<int32_t>(value.Number(kEnumValueNumber)), value.Bytes(kName));
    }
  }
  for (const std::string_view nested : definition.RepeatedBytes(kMessageNestedTypes)) {
    AddMessage(nested, message.name, depth + 1);
  }
}

void ProtoDescriptor::Resolve(ProtoField& field, std::string_view scope) {
  if (field.type != ProtoType::kMessage && field.type != ProtoType::kEnum) return;
  if (field.type == ProtoType::kMessage) {
    field.message = WellKnownMessage(field.type_name);
    if (field.message != nullptr) return;
    if (const auto* found = Lookup(messages_by_name_, scope, field.type_name)) {
      field.message = *found;
      return;
    }
  }
  field.labels = Lookup(enums_, scope, field.type_name);
  if (field.labels == nullptr && field.type == ProtoType::kMessage) {
    throw error::Invalid(
        "Invalid proto schema: \"{}\" is not defined. Nest its definition in the descriptor.",
        field.type_name);
  }
  field.type = ProtoType::kEnum;
}

}  // namespace dremlin::formats
