#include "api/bigquery/query_parameters.h"

#include "base/encoding.h"
#include "base/limits.h"
#include "catalog/json_members.h"
#include "types/geography.h"
#include "types/json_text.h"
#include "types/number_text.h"
#include "types/time_text.h"

namespace dremlin::bigquery {
namespace {

Type ReadType(const JsonFields& json) {
  const std::string name = json.RequiredString("type");
  const std::optional<TypeKind> kind = KindNamed(name);
  if (!kind) throw error::Invalid("Invalid query parameter type: {}", name);
  if (kind == kArray || kind == kRange) {
    const Type element =
        ReadType(json.RequiredObject(kind == kArray ? "arrayType" : "rangeElementType"));
    if (kind == kArray && !element.is(kArray)) return Type::ArrayOf(element);
    if (element.is(kDate) || element.is(kDatetime) || element.is(kTimestamp)) {
      return Type::RangeOf(element);
    }
    throw error::Invalid("Invalid query parameter type: {}<{}>", name, element);
  }
  if (kind != kStruct) return *kind;
  std::vector<StructField> fields;
  for (const JsonFields& field : json.Objects("structTypes")) {
    fields.push_back({ReadString(field, "name"), ReadType(field.RequiredObject("type"))});
  }
  return Type::StructOf(std::move(fields));
}

// Clients send strings, but also JSON's own numbers and booleans.
std::optional<std::string> ScalarText(const JsonFields& json) {
  const Json* value = json.Find("value");
  if (value == nullptr) return std::nullopt;
  return value->is_string() ? value->get<std::string>() : value->dump();
}

Checked<bool> ParseBool(std::string_view text) {
  if (EqualsIgnoreCase(text, "true")) return true;
  if (EqualsIgnoreCase(text, "false")) return false;
  return error::Invalid("Bad bool value: {}", text);
}

Checked<std::string> ParseBytes(std::string_view text) {
  if (std::optional<std::string> bytes = FromBase64(text)) return std::move(*bytes);
  return error::Invalid("Bad base64 value: {}", text);
}

void WriteScalar(std::string_view text, Output out) {
  const auto set = [&](auto checked) { out.Set(std::move(checked).OrThrow()); };
  switch (out.type().kind()) {
    case kBool:
      return set(ParseBool(text));
    case kInt64:
      return set(ParseInt64(text));
    case kNumeric:
      return set(ParseNumeric(text));
    case kBigNumeric:
      return set(ParseBigNumeric(text));
    case kFloat64:
      return set(ParseFloat64(text));
    case kBytes:
      return set(ParseBytes(text));
    case kDate:
      return set(ParseDate(text));
    case kTime:
      return set(ParseTime(text));
    case kDatetime:
      return set(ParseDatetime(text));
    case kTimestamp:
      return set(ParseTimestamp(text, {}));
    case kInterval:
      return set(ParseInterval(text));
    case kJson:
      return set(CanonicalJson(text));
    case kGeography:
      return set(ParseGeography(text));
    case kRange:
      if (out.type().element().is(kDate)) return set(ParseRange<Date>(text, {}));
      if (out.type().element().is(kDatetime)) return set(ParseRange<Datetime>(text, {}));
      return set(ParseRange<Timestamp>(text, {}));
    default:
      return out.Set(text);
  }
}

std::string RangeText(const JsonFields& range) {
  const auto bound = [&](std::string_view name) {
    const std::optional<JsonFields> value = range.Object(name);
    return (value ? ScalarText(*value) : std::nullopt).value_or("UNBOUNDED");
  };
  return fmt::format("[{}, {})", bound("start"), bound("end"));
}

void WriteValue(const std::optional<JsonFields>& json, Output out) {
  if (!json) return out.SetNull();
  if (out.type().is(kArray)) {
    if (!json->Has("arrayValues") && json->IsNull("value")) return out.SetNull();
    out.BeginArray();
    for (const JsonFields& element : json->Objects("arrayValues")) {
      WriteValue(element, out.AppendElement());
    }
  } else if (out.type().is(kStruct)) {
    const std::optional<JsonFields> values = json->Object("structValues");
    if (!values) return out.SetNull();
    for (size_t i = 0; i < out.type().fields().size(); ++i) {
      WriteValue(values->Object(out.type().fields()[i].name), out.field(i));
    }
  } else {
    const std::optional<JsonFields> range = json->Object("rangeValue");
    const std::optional<std::string> text = range ? RangeText(*range) : ScalarText(*json);
    text ? WriteScalar(*text, out) : out.SetNull();
  }
}

warehouse::QueryParameter ReadParameter(const JsonFields& json) {
  std::string name = ReadString(json, "name");
  const Type type = ReadType(json.RequiredObject("parameterType"));
  try {
    Value value =
        Value::Build(type, [&](Output out) { WriteValue(json.Object("parameterValue"), out); });
    return {std::move(name), std::move(value)};
  } catch (const Error& cause) {
    throw error::InvalidQuery("Unparseable query parameter `{}` in type `{}`, {}", name, type,
                              cause.message());
  }
}

}  // namespace

std::vector<warehouse::QueryParameter> ReadQueryParameters(const JsonFields& query) {
  const std::vector<JsonFields> entries = query.Objects("queryParameters");
  if (entries.size() > limits::kMaxQueryParameters) {
    throw error::Invalid("Too many query parameters: the limit is {}", limits::kMaxQueryParameters);
  }
  const bool is_positional = EqualsIgnoreCase(ReadString(query, "parameterMode"), "POSITIONAL");
  std::vector<warehouse::QueryParameter> parameters;
  std::set<std::string> names;
  for (const JsonFields& entry : entries) {
    std::string& name = parameters.emplace_back(ReadParameter(entry)).name;
    if (is_positional) name.clear();
    if (name.empty() != parameters.front().name.empty()) {
      throw error::Invalid("Query parameters must be either all named or all positional");
    }
    if (!name.empty() && !names.insert(ToLower(name)).second) {
      throw error::InvalidQuery("Duplicate parameter name {}", name);
    }
  }
  return parameters;
}

}  // namespace dremlin::bigquery
