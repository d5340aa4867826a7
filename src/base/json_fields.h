// Reads JSON objects as Google's APIs do.
#pragma once

#include <cstdint>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace dremlin {

using Json = nlohmann::json;

// Text that is nothing but a decimal integer, or "true" or "false" in any case.
std::optional<int64_t> ParseInteger(std::string_view text);
std::optional<bool> ParseBoolean(std::string_view text);

// Parses a JSON object within limits::kMaxJsonDepth. Empty text is an empty object.
Json ParseJsonObject(std::string_view text);

// A view of a JSON object, which must outlive it. Null counts as absent, numbers and booleans may
// come as strings, and a value of the wrong type is refused with its path.
class JsonFields {
 public:
  explicit JsonFields(const Json& object, std::string path = {});
  explicit JsonFields(Json&&, std::string = {}) = delete;

  const Json& json() const { return *object_; }
  // Such as "configuration.load.quote", for messages.
  std::string PathOf(std::string_view name) const;

  bool Has(std::string_view name) const { return Find(name) != nullptr; }
  // The value as it came, or null.
  const Json* Find(std::string_view name) const;
  // Whether the field is present and null, which in a PATCH clears it.
  bool IsNull(std::string_view name) const;

  std::optional<std::string> String(std::string_view name) const;
  std::optional<int64_t> Int64(std::string_view name) const;
  std::optional<double> Double(std::string_view name) const;
  std::optional<bool> Bool(std::string_view name) const;
  std::optional<JsonFields> Object(std::string_view name) const;

  // These refuse an absent or empty value with reason "required".
  std::string RequiredString(std::string_view name) const;
  JsonFields RequiredObject(std::string_view name) const;

  // These are empty when the field is absent.
  std::vector<std::string> Strings(std::string_view name) const;
  std::vector<JsonFields> Objects(std::string_view name) const;
  // Leaves out keys whose value is null.
  std::map<std::string, std::string> StringMap(std::string_view name) const;

 private:
  const Json* object_;
  std::string path_;
};

}  // namespace dremlin
