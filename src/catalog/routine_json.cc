#include "catalog/json_members.h"
#include "catalog/resource_json.h"
#include "catalog/schema_json.h"

namespace dremlin {
namespace {

using Names = std::array<std::string_view, 4>;

constexpr Names kKindNames = {"SCALAR_FUNCTION", "AGGREGATE_FUNCTION", "TABLE_VALUED_FUNCTION",
                              "PROCEDURE"};
constexpr Names kModeNames = {"", "IN", "OUT", "INOUT"};
constexpr std::array<std::string_view, 2> kLanguageNames = {"SQL", "JAVASCRIPT"};
constexpr std::array<std::string_view, 3> kDeterminismNames = {"", "DETERMINISTIC",
                                                               "NOT_DETERMINISTIC"};

Json TableTypeJson(const Type& columns) {
  return {{"columns", DataTypeJson(columns)["structType"]["fields"]}};
}

Type TableTypeFromJson(const JsonFields& json) {
  std::vector<StructField> columns;
  for (const JsonFields& column : json.Objects("columns")) {
    columns.push_back(
        {column.RequiredString("name"), DataTypeFromJson(column.RequiredObject("type"))});
  }
  return Type::StructOf(std::move(columns));
}

Json ArgumentJson(const RoutineArgument& argument) {
  Json json = {{"name", argument.name}};
  if (!argument.type) {
    json["argumentKind"] = argument.is_table ? "ANY_TABLE" : "ANY_TYPE";
  } else if (argument.is_table) {
    json["argumentKind"] = "FIXED_TABLE";
    json["tableType"] = TableTypeJson(*argument.type);
  } else {
    json["dataType"] = DataTypeJson(*argument.type);
  }
  if (argument.not_aggregate) json["isAggregate"] = false;
  SetUnlessEmpty(json, "mode", kModeNames[static_cast<size_t>(argument.mode)]);
  return json;
}

RoutineArgument ArgumentFromJson(const JsonFields& json) {
  const std::string kind = ReadString(json, "argumentKind");
  RoutineArgument argument{
      .name = json.RequiredString("name"),
      .is_table = kind.ends_with("_TABLE"),
      .not_aggregate = json.Bool("isAggregate") == false,
      .mode = ReadEnum(json, "mode", kModeNames, RoutineArgument::Mode::kUnspecified)};
  if (!kind.starts_with("ANY_")) {
    argument.type = argument.is_table ? TableTypeFromJson(json.RequiredObject("tableType"))
                                      : DataTypeFromJson(json.RequiredObject("dataType"));
  }
  return argument;
}

}  // namespace

Json ResourceJson(const Routine& routine) {
  Json json = MetadataJson(routine.metadata);
  json["routineReference"] = ReferenceJson(routine.name);
  json["routineType"] = kKindNames[static_cast<size_t>(routine.kind)];
  json["language"] = kLanguageNames[static_cast<size_t>(routine.language)];
  json["definitionBody"] = routine.body;
  for (const RoutineArgument& argument : routine.arguments) {
    json["arguments"].push_back(ArgumentJson(argument));
  }
  if (routine.return_type && routine.kind == RoutineKind::kTableFunction) {
    json["returnTableType"] = TableTypeJson(*routine.return_type);
  } else if (routine.return_type) {
    json["returnType"] = DataTypeJson(*routine.return_type);
  }
  SetUnlessEmpty(json, "importedLibraries", routine.imported_libraries);
  SetUnlessEmpty(json, "determinismLevel",
                 kDeterminismNames[static_cast<size_t>(routine.determinism)]);
  return json;
}

void ApplyJson(Routine& routine, const JsonFields& json) {
  ApplyJson(routine.metadata, json, {"dataGovernanceType", "securityMode", "strictMode"});
  routine.kind = EnumNamed("routineType", json.RequiredString("routineType"), kKindNames,
                           RoutineKind::kScalarFunction);
  routine.language = ReadEnum(json, "language", kLanguageNames, RoutineLanguage::kSql);
  routine.body = json.RequiredString("definitionBody");
  routine.arguments.clear();
  for (const JsonFields& argument : json.Objects("arguments")) {
    routine.arguments.push_back(ArgumentFromJson(argument));
  }
  routine.return_type.reset();
  if (const auto type = json.Object("returnType")) routine.return_type = DataTypeFromJson(*type);
  if (const auto type = json.Object("returnTableType"))
    routine.return_type = TableTypeFromJson(*type);
  routine.imported_libraries = json.Strings("importedLibraries");
  routine.determinism =
      ReadEnum(json, "determinismLevel", kDeterminismNames, Determinism::kUnspecified);
}

}  // namespace dremlin
