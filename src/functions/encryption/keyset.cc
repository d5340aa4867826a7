#include "functions/encryption/keyset.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "base/error.h"
#include "base/ids.h"
#include "base/protobuf_wire.h"

namespace dremlin::functions {
namespace {

using protobuf::AppendField;
using std::string_view;

enum KeysetField { kPrimaryKeyId = 1, kKey };
enum KeyField { kKeyData = 1, kStatus, kKeyId, kOutputPrefixType };
enum KeyDataField { kTypeUrl = 1, kValue, kKeyMaterialType };

struct KeyType {
  CipherMode mode;
  string_view url;
  int key_field;
};

// Tink has no message for a CBC key, so that one is Dremlin's own.
constexpr auto kKeyTypes = std::to_array<KeyType>({
    {CipherMode::kGcm, "type.googleapis.com/google.crypto.tink.AesGcmKey", 3},
    {CipherMode::kSiv, "type.googleapis.com/google.crypto.tink.AesSivKey", 2},
    {CipherMode::kCbc, "type.googleapis.com/dremlin.AesCbcPkcsKey", 2},
});

protobuf::Message Parse(string_view bytes) {
  std::optional<protobuf::Message> message = protobuf::Message::Parse(bytes);
  if (!message) throw error::InvalidQuery("Invalid keyset: it is not a serialized Tink keyset");
  return std::move(*message);
}

Key ReadKey(string_view bytes) {
  const protobuf::Message key = Parse(bytes);
  const protobuf::Message data = Parse(key.Bytes(kKeyData));
  return {.type_url = std::string(data.Bytes(kTypeUrl)),
          .value = std::string(data.Bytes(kValue)),
          .material_type = data.Number(kKeyMaterialType),
          .status = key.Number(kStatus),
          .id = static_cast<uint32_t>(key.Number(kKeyId)),
          .prefix_type = key.Number(kOutputPrefixType)};
}

std::string KeyMessage(const Key& key) {
  std::string data;
  AppendField(data, kTypeUrl, key.type_url);
  AppendField(data, kValue, key.value);
  AppendField(data, kKeyMaterialType, key.material_type);
  std::string message;
  if (!key.type_url.empty()) AppendField(message, kKeyData, data);
  AppendField(message, kStatus, key.status);
  AppendField(message, kKeyId, key.id);
  AppendField(message, kOutputPrefixType, key.prefix_type);
  return message;
}

}  // namespace

std::optional<Cipher> Key::ToCipher() const {
  const auto* const type = std::ranges::find(kKeyTypes, type_url, &KeyType::url);
  const auto message = protobuf::Message::Parse(value);
  if (type == kKeyTypes.end() || !message) return std::nullopt;
  Cipher cipher{type->mode, std::string(message->Bytes(type->key_field))};
  return cipher.HasValidKeySize() ? std::optional(std::move(cipher)) : std::nullopt;
}

std::string Key::Prefix() const {
  if (prefix_type == kNoPrefix) return {};
  std::string prefix(1, prefix_type == kTinkPrefix ? '\1' : '\0');
  for (int shift = 24; shift >= 0; shift -= 8) prefix += static_cast<char>(id >> shift);
  return prefix;
}

Keyset Keyset::Prepare(string_view bytes) {
  const protobuf::Message message = Parse(bytes);
  Keyset keyset{.primary_key_id = static_cast<uint32_t>(message.Number(kPrimaryKeyId))};
  for (const string_view key : message.RepeatedBytes(kKey)) keyset.keys.push_back(ReadKey(key));
  if (keyset.keys.empty()) throw error::InvalidQuery("Invalid keyset: it has no keys");
  return keyset;
}

std::string Keyset::ToBytes() const {
  std::string message;
  AppendField(message, kPrimaryKeyId, primary_key_id);
  for (const Key& key : keys) AppendField(message, kKey, KeyMessage(key));
  return message;
}

uint32_t Keyset::Add(const Cipher& cipher, uint64_t prefix_type) {
  const KeyType& type = *std::ranges::find(kKeyTypes, cipher.mode, &KeyType::mode);
  Key key{.type_url = std::string(type.url),
          .material_type = Key::kSymmetric,
          .status = Key::kEnabled,
          .prefix_type = prefix_type};
  AppendField(key.value, type.key_field, cipher.key);
  while (key.id == 0 || std::ranges::find(keys, key.id, &Key::id) != keys.end()) {
    std::memcpy(&key.id, RandomBytes(sizeof key.id).data(), sizeof key.id);
  }
  return keys.emplace_back(std::move(key)).id;
}

}  // namespace dremlin::functions
