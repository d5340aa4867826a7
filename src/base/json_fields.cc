#include "base/json_fields.h"

#include "base/ascii.h"
#include "base/error.h"
#include "base/limits.h"

namespace dremlin {
namespace {

// The parser does not recurse, but copying and printing a value do.
void CheckDepth(std::string_view text) {
  // A JSON column's value, at its own limit, still fits inside a request.
  constexpr int kMaxDepth = limits::kMaxJsonDepth + 20;
  int depth = 0;
  bool in_string = false;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '"') {
      in_string = !in_string;
    } else if (in_string) {
      i += c == '\\' ? 1 : 0;
    } else if (c == '}' || c == ']') {
      --depth;
    } else if ((c == '{' || c == '[') && ++depth > kMaxDepth) {
      throw Error(Reason::kParseError, "Invalid JSON payload received. It is nested too deeply.");
    }
  }
}

Error WrongType(const std::string& path, std::string_view type, const Json& value) {
  constexpr size_t kShownBytes = 100;
  const std::string shown = value.dump(-1, ' ', true).substr(0, kShownBytes);
  return error::Invalid("Invalid value at '{}' ({}), {}", path, type, shown);
}

Error Missing(const std::string& path) {
  return error::Of(Reason::kRequired, "Required parameter is missing: {}", path);
}

// A number or a boolean stands for its own text.
std::string StringOf(const Json& value, const std::function<std::string()>& path) {
  if (value.is_string()) return value;
  if (value.is_number() || value.is_boolean()) return value.dump();
  throw WrongType(path(), "TYPE_STRING", value);
}

std::optional<double> ParseDouble(std::string_view text) {
  double value = 0;
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (failure != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

template <typename T>
std::optional<T> Parsed(const JsonFields& fields, std::string_view name, std::string_view type,
                        std::optional<T> (*parse)(std::string_view)) {
  const Json* value = fields.Find(name);
  if (value == nullptr) return std::nullopt;
  const std::optional<T> parsed =
      parse(value->is_string() ? value->get<std::string>() : value->dump());
  if (!parsed) throw WrongType(fields.PathOf(name), type, *value);
  return parsed;
}

// Some encoders write every number as a float.
std::optional<int64_t> ParseWholeNumber(std::string_view text) {
  if (const auto integer = ParseInteger(text)) return integer;
  const std::optional<double> number = ParseDouble(text);
  if (!number || *number != std::trunc(*number) || std::abs(*number) >= 0x1p63) return std::nullopt;
  return static_cast<int64_t>(*number);
}

const Json& ArrayOf(const JsonFields& fields, std::string_view name) {
  static const Json kEmpty = Json::array();
  const Json* value = fields.Find(name);
  if (value == nullptr) return kEmpty;
  if (!value->is_array()) throw WrongType(fields.PathOf(name), "a list", *value);
  return *value;
}

}  // namespace

std::optional<int64_t> ParseInteger(std::string_view text) {
  int64_t value = 0;
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (failure != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

std::optional<bool> ParseBoolean(std::string_view text) {
  if (EqualsIgnoreCase(text, "true")) return true;
  if (EqualsIgnoreCase(text, "false")) return false;
  return std::nullopt;
}

Json ParseJsonObject(std::string_view text) {
  if (TrimSpace(text).empty()) return Json::object();
  CheckDepth(text);
  Json json;
  try {
    json = Json::parse(text);
  } catch (const Json::exception& failure) {
    const std::string_view cause = failure.what();
    throw error::Of(Reason::kParseError, "Invalid JSON payload received. {:.300}",
                    cause.substr(cause.find("] ") + 2));
  }
  if (json.is_null()) return Json::object();
  if (!json.is_object()) {
    throw error::Invalid("Invalid JSON payload received. Root element must be a message.");
  }
  return json;
}

JsonFields::JsonFields(const Json& object, std::string path)
    : object_(&object), path_(std::move(path)) {
  if (!object.is_object()) throw WrongType(path_, "an object", object);
}

std::string JsonFields::PathOf(std::string_view name) const {
  return path_.empty() ? std::string(name) : fmt::format("{}.{}", path_, name);
}

const Json* JsonFields::Find(std::string_view name) const {
  const auto found = object_->find(name);
  return found == object_->end() || found->is_null() ? nullptr : &*found;
}

bool JsonFields::IsNull(std::string_view name) const {
  return object_->contains(name) && !Has(name);
}

std::optional<std::string> JsonFields::String(std::string_view name) const {
  const Json* value = Find(name);
  if (value == nullptr) return std::nullopt;
  return StringOf(*value, [&] { return PathOf(name); });
}

std::optional<int64_t> JsonFields::Int64(std::string_view name) const {
  return Parsed(*this, name, "TYPE_INT64", ParseWholeNumber);
}

std::optional<double> JsonFields::Double(std::string_view name) const {
  return Parsed(*this, name, "TYPE_DOUBLE", ParseDouble);
}

std::optional<bool> JsonFields::Bool(std::string_view name) const {
  return Parsed(*this, name, "TYPE_BOOL", ParseBoolean);
}

std::optional<JsonFields> JsonFields::Object(std::string_view name) const {
  const Json* value = Find(name);
  if (value == nullptr) return std::nullopt;
  return JsonFields(*value, PathOf(name));
}

std::string JsonFields::RequiredString(std::string_view name) const {
  std::string value = String(name).value_or("");
  if (value.empty()) throw Missing(PathOf(name));
  return value;
}

JsonFields JsonFields::RequiredObject(std::string_view name) const {
  if (auto object = Object(name)) return *std::move(object);
  throw Missing(PathOf(name));
}

std::vector<std::string> JsonFields::Strings(std::string_view name) const {
  // A lone value stands for a list of one.
  if (const Json* value = Find(name); value != nullptr && value->is_string())
    return {*String(name)};
  std::vector<std::string> strings;
  for (const Json& value : ArrayOf(*this, name)) {
    strings.push_back(StringOf(value, [&] { return PathOf(name); }));
  }
  return strings;
}

std::vector<JsonFields> JsonFields::Objects(std::string_view name) const {
  std::vector<JsonFields> objects;
  const std::string path = PathOf(name);
  for (const Json& value : ArrayOf(*this, name)) {
    objects.emplace_back(value, fmt::format("{}[{}]", path, objects.size()));
  }
  return objects;
}

std::map<std::string, std::string> JsonFields::StringMap(std::string_view name) const {
  std::map<std::string, std::string> strings;
  if (const std::optional<JsonFields> map = Object(name)) {
    for (const auto& item : map->json().items()) {
      if (auto value = map->String(item.key())) strings[item.key()] = *std::move(value);
    }
  }
  return strings;
}

}  // namespace dremlin
