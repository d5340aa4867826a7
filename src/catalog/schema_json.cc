#include "catalog/schema_json.h"

#include "base/ascii.h"
#include "base/error.h"
#include "catalog/json_members.h"

namespace dremlin {
namespace {

constexpr std::array<std::string_view, 3> kModeNames = {"NULLABLE", "REQUIRED", "REPEATED"};
constexpr std::array<std::string_view, 3> kRoundingNames = {"", "ROUND_HALF_AWAY_FROM_ZERO",
                                                            "ROUND_HALF_EVEN"};

Json FieldsJson(const Schema& schema);

Json FieldJson(const Field& field) {
  Json json = {
      {"name", field.name}, {"type", RestTypeName(field.kind)}, {"mode", ModeName(field.mode)}};
  if (field.kind == kStruct) json["fields"] = FieldsJson(field.fields);
  if (field.kind == kRange) json["rangeElementType"] = {{"type", KindName(field.range_element)}};
  if (field.case_insensitive) json["collation"] = "und:ci";
  SetInt64(json, "maxLength", field.max_length);
  SetInt64(json, "precision", field.precision);
  SetInt64(json, "scale", field.scale);
  SetUnlessEmpty(json, "roundingMode", RoundingModeName(field.rounding_mode));
  SetUnlessEmpty(json, "defaultValueExpression", field.default_expression);
  SetUnlessEmpty(json, "description", field.description);
  return json;
}

Json FieldsJson(const Schema& schema) {
  Json fields = Json::array();
  for (const Field& field : schema) fields.push_back(FieldJson(field));
  return fields;
}

TypeKind ReadKind(const JsonFields& json, std::string_view member) {
  const std::string name = json.RequiredString(member);
  if (const std::optional<TypeKind> kind = KindNamed(name)) return *kind;
  throw error::Invalid("Invalid value for type: {} is not a valid value", name);
}

TypeKind CheckedRangeElement(TypeKind kind) {
  if (kind == kDate || kind == kDatetime || kind == kTimestamp) return kind;
  throw error::Invalid("Unsupported type: RANGE<{}> is not supported", KindName(kind));
}

Field FieldFromJson(const JsonFields& json) {
  Field field{.name = json.RequiredString("name"),
              .kind = ReadKind(json, "type"),
              .mode = ReadEnum(json, "mode", kModeNames, Mode::kNullable),
              .case_insensitive = IsCaseInsensitiveCollation(ReadString(json, "collation")),
              .max_length = json.Int64("maxLength"),
              .precision = json.Int64("precision"),
              .scale = json.Int64("scale"),
              .rounding_mode = RoundingModeNamed(ReadString(json, "roundingMode")),
              .default_expression = ReadString(json, "defaultValueExpression"),
              .description = ReadString(json, "description")};
  if (field.kind == kArray) {
    throw error::Invalid("Invalid value for type: ARRAY is not a valid value; use mode REPEATED");
  }
  field.fields = SchemaFromJson(json);
  if (field.kind != kStruct && !field.fields.empty()) {
    throw error::Invalid("Field {} is type {} but has sub-fields", field.name,
                         RestTypeName(field.kind));
  }
  if (field.kind == kRange) {
    field.range_element =
        CheckedRangeElement(ReadKind(json.RequiredObject("rangeElementType"), "type"));
  }
  return field;
}

}  // namespace

std::string_view RestTypeName(TypeKind kind) {
  switch (kind) {
    case kBool:
      return "BOOLEAN";
    case kInt64:
      return "INTEGER";
    case kFloat64:
      return "FLOAT";
    case kStruct:
      return "RECORD";
    default:
      return KindName(kind);
  }
}

std::string_view ModeName(Mode mode) { return kModeNames[static_cast<size_t>(mode)]; }

Json SchemaJson(const Schema& schema) { return {{"fields", FieldsJson(schema)}}; }

Schema SchemaFromJson(const JsonFields& json) {
  Schema schema;
  for (const JsonFields& field : json.Objects("fields")) schema.push_back(FieldFromJson(field));
  return schema;
}

Json DataTypeJson(const Type& type) {
  Json json = {{"typeKind", KindName(type.kind())}};
  if (type.is(kArray)) json["arrayElementType"] = DataTypeJson(type.element());
  if (type.is(kRange)) json["rangeElementType"] = DataTypeJson(type.element());
  if (type.is(kStruct)) {
    Json& fields = json["structType"]["fields"] = Json::array();
    for (const StructField& field : type.fields()) {
      fields.push_back({{"type", DataTypeJson(field.type)}});
      SetUnlessEmpty(fields.back(), "name", field.name);
    }
  }
  return json;
}

Type DataTypeFromJson(const JsonFields& json) {
  const TypeKind kind = ReadKind(json, "typeKind");
  if (kind == kArray) {
    const Type element = DataTypeFromJson(json.RequiredObject("arrayElementType"));
    if (element.is(kArray)) throw error::Invalid("Arrays of arrays are not supported");
    return Type::ArrayOf(element);
  }
  if (kind == kRange) {
    return Type::RangeOf(
        CheckedRangeElement(ReadKind(json.RequiredObject("rangeElementType"), "typeKind")));
  }
  if (kind != kStruct) return kind;
  std::vector<StructField> fields;
  for (const JsonFields& field : json.RequiredObject("structType").Objects("fields")) {
    fields.push_back({ReadString(field, "name"), DataTypeFromJson(field.RequiredObject("type"))});
  }
  return Type::StructOf(std::move(fields));
}

std::string_view RoundingModeName(RoundingMode mode) {
  return kRoundingNames[static_cast<size_t>(mode)];
}

RoundingMode RoundingModeNamed(std::string_view name) {
  return EnumNamed("roundingMode", name, kRoundingNames, RoundingMode::kUnspecified);
}

bool IsCaseInsensitiveCollation(std::string_view collation) {
  if (collation.empty() || collation == "und:ci") return !collation.empty();
  throw error::Invalid("Collation '{}' is not supported; use 'und:ci' or ''", collation);
}

}  // namespace dremlin
