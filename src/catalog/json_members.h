// The conventions of BigQuery's JSON resources: what is empty is left out, and an INT64 is a
// string.
#pragma once

#include <span>

#include "base/ascii.h"
#include "base/error.h"
#include "base/json_fields.h"

namespace dremlin {

void SetUnlessEmpty(Json& object, std::string_view name, const auto& value) {
  if (!value.empty()) object[name] = value;
}

inline void SetInt64(Json& object, std::string_view name, std::optional<int64_t> value) {
  if (value) object[name] = std::to_string(*value);
}

inline void SetMillis(Json& object, std::string_view name, int64_t micros) {
  SetInt64(object, name, micros / 1000);
}

inline Json OnlyMembers(const Json& object, std::initializer_list<std::string_view> names) {
  Json part = Json::object();
  for (const std::string_view name : names) {
    if (const auto member = object.find(name); member != object.end()) part[name] = *member;
  }
  return part;
}

inline std::string ReadString(const JsonFields& object, std::string_view name) {
  return object.String(name).value_or("");
}

inline bool ReadFlag(const JsonFields& object, std::string_view name) {
  return object.Bool(name).value_or(false);
}

// `names` are in the order of the enumerators. Google's "..._UNSPECIFIED" counts as absent.
template <typename Enum>
Enum EnumNamed(std::string_view member, std::string_view name,
               std::span<const std::string_view> names, Enum absent) {
  if (name.empty() || name.ends_with("_UNSPECIFIED")) return absent;
  for (size_t i = 0; i < names.size(); ++i) {
    if (EqualsIgnoreCase(names[i], name)) return static_cast<Enum>(i);
  }
  throw error::Invalid("Invalid value for {}: {} is not a valid value", member, name);
}

template <typename Enum>
Enum ReadEnum(const JsonFields& object, std::string_view member,
              std::span<const std::string_view> names, Enum absent) {
  return EnumNamed(member, ReadString(object, member), names, absent);
}

}  // namespace dremlin
