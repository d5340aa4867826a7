#include <nlohmann/json.hpp>
#include <span>

#include "base/encoding.h"
#include "base/error.h"
#include "functions/encryption/keyset.h"
#include "types/json_cursor.h"

namespace dremlin::functions {
namespace {

using nlohmann::json;
using std::string_view;
using Names = std::span<const string_view>;

constexpr auto kMaterialTypes = std::to_array<string_view>(
    {"UNKNOWN_KEYMATERIAL", "SYMMETRIC", "ASYMMETRIC_PRIVATE", "ASYMMETRIC_PUBLIC", "REMOTE"});
constexpr auto kStatuses =
    std::to_array<string_view>({"UNKNOWN_STATUS", "ENABLED", "DISABLED", "DESTROYED"});
constexpr auto kPrefixTypes =
    std::to_array<string_view>({"UNKNOWN_PREFIX", "TINK", "LEGACY", "RAW", "CRUNCHY"});

// The message never quotes the input, which holds secrets.
Error InvalidJson(string_view field) {
  return error::InvalidQuery("Invalid JSON keyset: {} is missing or malformed", field);
}

json NameOf(uint64_t value, Names names) {
  return value < names.size() ? json(names[value]) : json(value);
}

const json& Member(const json& object, const char* name) {
  if (!object.contains(name)) throw InvalidJson(name);
  return object[name];
}

std::string TextOf(const json& object, const char* name) {
  if (!Member(object, name).is_string()) throw InvalidJson(name);
  return object[name].get<std::string>();
}

uint32_t NumberOf(const json& value, string_view name) {
  if (!value.is_number_unsigned() || value > std::numeric_limits<uint32_t>::max()) {
    throw InvalidJson(name);
  }
  return value.get<uint32_t>();
}

uint64_t EnumOf(const json& object, const char* name, Names names) {
  if (!Member(object, name).is_string()) return NumberOf(object[name], name);
  const auto found = std::ranges::find(names, TextOf(object, name));
  if (found == names.end()) throw InvalidJson(name);
  return found - names.begin();
}

Key KeyOf(const json& object) {
  Key key{.status = EnumOf(object, "status", kStatuses),
          .id = NumberOf(Member(object, "keyId"), "keyId"),
          .prefix_type = EnumOf(object, "outputPrefixType", kPrefixTypes)};
  if (!object.contains("keyData")) return key;
  const json& data = object["keyData"];
  std::optional<std::string> value = FromBase64(TextOf(data, "value"));
  if (!value) throw InvalidJson("value");
  key.value = std::move(*value);
  key.type_url = TextOf(data, "typeUrl");
  key.material_type = EnumOf(data, "keyMaterialType", kMaterialTypes);
  return key;
}

}  // namespace

// "key" may occur several times, and each adds its keys.
Keyset Keyset::FromJson(string_view text) {
  Keyset keyset;
  JsonCursor cursor(text);
  const bool is_object = cursor.ForEachMember([&](string_view name) {
    const json value = json::parse(cursor.ReadValue().value_or(""), nullptr, false);
    if (name == "primaryKeyId") {
      keyset.primary_key_id = NumberOf(value, name);
    } else if (name == "key" && value.is_array()) {
      for (const json& key : value) keyset.keys.push_back(KeyOf(key));
    } else {
      return false;
    }
    return true;
  });
  if (!is_object || !cursor.AtEnd()) {
    throw error::InvalidQuery("Invalid JSON keyset: expected an object with primaryKeyId and key");
  }
  if (keyset.keys.empty()) throw InvalidJson("key");
  return keyset;
}

std::string Keyset::ToJson() const {
  json keyset = {{"primaryKeyId", primary_key_id}};
  for (const Key& key : keys) {
    json object = {{"keyId", key.id},
                   {"outputPrefixType", NameOf(key.prefix_type, kPrefixTypes)},
                   {"status", NameOf(key.status, kStatuses)}};
    if (!key.type_url.empty()) {
      object["keyData"] = {{"keyMaterialType", NameOf(key.material_type, kMaterialTypes)},
                           {"typeUrl", key.type_url},
                           {"value", ToBase64(key.value)}};
    }
    keyset["key"].push_back(std::move(object));
  }
  return keyset.dump(-1, ' ', false, json::error_handler_t::replace);
}

}  // namespace dremlin::functions
