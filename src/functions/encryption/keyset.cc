#include "functions/encryption/keyset.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "base/error.h"
#include "base/ids.h"
#include "functions/encryption/protobuf_fields.h"

namespace dremlin::functions {
namespace {

using std::string_view;

enum KeysetField { kPrimaryKeyId = 1, kKey };
enum KeyField { kKeyData = 1, kStatus, kKeyId, kOutputPrefixType };
enum KeyDataField { kTypeUrl = 1, kValue, kKeyMaterialType };

struct KeyType {
  CipherMode mode;
  string_view url;
  uint64_t key_field;
};

// Tink has no message for a CBC key, so that one is Dremlin's own.
constexpr auto kKeyTypes = std::to_array<KeyType>({
    {CipherMode::kGcm, "type.googleapis.com/google.crypto.tink.AesGcmKey", 3},
    {CipherMode::kSiv, "type.googleapis.com/google.crypto.tink.AesSivKey", 2},
    {CipherMode::kCbc, "type.googleapis.com/dremlin.AesCbcPkcsKey", 2},
});

std::vector<ProtobufField> FieldsOf(string_view message) {
  auto fields = ReadProtobufFields(message);
  if (!fields) throw error::InvalidQuery("Invalid keyset: it is not a serialized Tink keyset");
  return std::move(*fields);
}

Key ReadKey(string_view message) {
  Key key;
  string_view data;
  for (const ProtobufField& field : FieldsOf(message)) {
    if (field.number == kKeyData) data = field.bytes;
    if (field.number == kStatus) key.status = field.value;
    if (field.number == kKeyId) key.id = field.value;
    if (field.number == kOutputPrefixType) key.prefix_type = field.value;
  }
  for (const ProtobufField& field : FieldsOf(data)) {
    if (field.number == kTypeUrl) key.type_url = field.bytes;
    if (field.number == kValue) key.value = field.bytes;
    if (field.number == kKeyMaterialType) key.material_type = field.value;
  }
  return key;
}

std::string KeyMessage(const Key& key) {
  std::string data;
  AppendProtobufField(data, kTypeUrl, key.type_url);
  AppendProtobufField(data, kValue, key.value);
  AppendProtobufField(data, kKeyMaterialType, key.material_type);
  std::string message;
  AppendProtobufField(message, kKeyData, data);
  AppendProtobufField(message, kStatus, key.status);
  AppendProtobufField(message, kKeyId, key.id);
  AppendProtobufField(message, kOutputPrefixType, key.prefix_type);
  return message;
}

}  // namespace

std::optional<Cipher> Key::ToCipher() const {
  const auto* const type = std::ranges::find(kKeyTypes, type_url, &KeyType::url);
  const auto fields = ReadProtobufFields(value);
  if (type == kKeyTypes.end() || !fields) return std::nullopt;
  const auto field = std::ranges::find(*fields, type->key_field, &ProtobufField::number);
  if (field == fields->end()) return std::nullopt;
  Cipher cipher{type->mode, std::string(field->bytes)};
  return cipher.HasValidKeySize() ? std::optional(std::move(cipher)) : std::nullopt;
}

std::string Key::Prefix() const {
  if (prefix_type == kNoPrefix) return {};
  std::string prefix(1, prefix_type == kTinkPrefix ? '\1' : '\0');
  for (int shift = 24; shift >= 0; shift -= 8) prefix += static_cast<char>(id >> shift);
  return prefix;
}

Keyset Keyset::Prepare(string_view bytes) {
  Keyset keyset;
  for (const ProtobufField& field : FieldsOf(bytes)) {
    if (field.number == kPrimaryKeyId) keyset.primary_key_id = field.value;
    if (field.number == kKey) keyset.keys.push_back(ReadKey(field.bytes));
  }
  if (keyset.keys.empty()) throw error::InvalidQuery("Invalid keyset: it has no keys");
  return keyset;
}

std::string Keyset::ToBytes() const {
  std::string message;
  AppendProtobufField(message, kPrimaryKeyId, primary_key_id);
  for (const Key& key : keys) AppendProtobufField(message, kKey, KeyMessage(key));
  return message;
}

uint32_t Keyset::Add(const Cipher& cipher, uint64_t prefix_type) {
  const KeyType& type = *std::ranges::find(kKeyTypes, cipher.mode, &KeyType::mode);
  Key key{.type_url = std::string(type.url),
          .material_type = Key::kSymmetric,
          .status = Key::kEnabled,
          .prefix_type = prefix_type};
  AppendProtobufField(key.value, type.key_field, cipher.key);
  while (key.id == 0 || std::ranges::find(keys, key.id, &Key::id) != keys.end()) {
    std::memcpy(&key.id, RandomBytes(sizeof key.id).data(), sizeof key.id);
  }
  return keys.emplace_back(std::move(key)).id;
}

}  // namespace dremlin::functions
