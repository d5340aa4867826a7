#include "warehouse/ddl/file_options.h"

#include "formats/options.h"
#include "types/value_text.h"

namespace dremlin::warehouse::ddl {
namespace {

struct FileOption {
  std::string_view name;
  TypeKind kind;        // kArray stands for ARRAY<STRING>.
  const char* pointer;  // Its place in the configuration.

  Type type() const { return kind == kArray ? Type::ArrayOf(kString) : Type(kind); }
};

constexpr FileOption kFileOptions[] = {
    {"allow_jagged_rows", kBool, "/csvOptions/allowJaggedRows"},
    {"allow_quoted_newlines", kBool, "/csvOptions/allowQuotedNewlines"},
    {"column_name_character_map", kString, "/columnNameCharacterMap"},
    {"compression", kString, "/compression"},
    {"date_format", kString, "/dateFormat"},
    {"datetime_format", kString, "/datetimeFormat"},
    {"decimal_target_types", kArray, "/decimalTargetTypes"},
    {"enable_list_inference", kBool, "/parquetOptions/enableListInference"},
    {"enable_logical_types", kBool, "/avroOptions/useAvroLogicalTypes"},
    {"encoding", kString, "/csvOptions/encoding"},
    {"enum_as_string", kBool, "/parquetOptions/enumAsString"},
    {"field_delimiter", kString, "/csvOptions/fieldDelimiter"},
    {"file_set_spec_type", kString, "/fileSetSpecType"},
    {"format", kString, "/sourceFormat"},
    {"hive_partition_uri_prefix", kString, "/hivePartitioningOptions/sourceUriPrefix"},
    {"ignore_unknown_values", kBool, "/ignoreUnknownValues"},
    {"json_extension", kString, "/jsonExtension"},
    {"max_bad_records", kInt64, "/maxBadRecords"},
    {"metadata_cache_mode", kString, "/metadataCacheMode"},
    {"null_marker", kString, "/csvOptions/nullMarker"},
    {"null_markers", kArray, "/csvOptions/nullMarkers"},
    {"preserve_ascii_control_characters", kBool, "/csvOptions/preserveAsciiControlCharacters"},
    {"quote", kString, "/csvOptions/quote"},
    {"reference_file_schema_uri", kString, "/referenceFileSchemaUri"},
    {"require_hive_partition_filter", kBool, "/hivePartitioningOptions/requirePartitionFilter"},
    {"sheet_range", kString, "/googleSheetsOptions/range"},
    {"skip_leading_rows", kInt64, "/csvOptions/skipLeadingRows"},
    {"source_column_match", kString, "/csvOptions/sourceColumnMatch"},
    {"time_format", kString, "/timeFormat"},
    {"time_zone", kString, "/timeZone"},
    {"timestamp_format", kString, "/timestampFormat"},
    {"uris", kArray, "/sourceUris"},
};

// SQL has one name for what REST keeps under each format that has it.
void MoveFromCsvOptions(Json& configuration, const char* member, const char* other_options) {
  const auto csv = configuration.find("csvOptions");
  if (csv == configuration.end() || !csv->contains(member)) return;
  Json value = std::move((*csv)[member]);
  csv->erase(member);
  if (csv->empty()) configuration.erase(csv);
  configuration[other_options][member] = std::move(value);
}

void CompleteHiveOptions(Json& configuration, const Schema& columns) {
  Json& hive = configuration["hivePartitioningOptions"];
  if (!hive.contains("sourceUriPrefix")) {
    throw error::InvalidQuery("WITH PARTITION COLUMNS needs the option hive_partition_uri_prefix");
  }
  auto& prefix = hive["sourceUriPrefix"].get_ref<std::string&>();
  for (const Field& column : columns) {
    prefix += fmt::format("{}{{{}:{}}}", prefix.ends_with('/') ? "" : "/", column.name,
                          column.kind == kInt64 ? "INTEGER" : KindName(column.kind));
  }
  hive["mode"] = prefix.find('{') == std::string::npos ? "AUTO" : "CUSTOM";
}

std::string LiteralOf(const Json& value, TypeKind kind) {
  if (!value.is_array()) {
    const std::string text = value.is_string() ? value.get<std::string>() : value.dump();
    return kind == kString || kind == kArray ? StringLiteral(text) : text;
  }
  std::vector<std::string> elements;
  for (const Json& element : value) elements.push_back(LiteralOf(element, kString));
  return fmt::format("[{}]", fmt::join(elements, ", "));
}

}  // namespace

bool ApplyFileOption(const OptionValue& option, Json& configuration) {
  if (option.name() == "object_metadata") throw error::Unsupported("object tables");
  if (option.name() == "bigtable_options") throw error::Unsupported("Bigtable");
  const auto* found = std::ranges::find(kFileOptions, option.name(), &FileOption::name);
  if (found == std::ranges::end(kFileOptions)) return false;
  if (Json value = option.ToJson(found->type()); !value.is_null()) {
    configuration[Json::json_pointer(found->pointer)] = std::move(value);
  }
  return true;
}

void CompleteFileOptions(Json& configuration, bool has_schema,
                         const std::optional<Schema>& hive_columns) {
  if (configuration["sourceUris"].empty()) {
    throw error::InvalidQuery("Option 'uris' is missing or empty.");
  }
  if (configuration["sourceFormat"].is_null()) {
    throw error::InvalidQuery("Option 'format' is missing or empty.");
  }
  const formats::Format format =
      formats::FormatNamed(configuration["sourceFormat"].get<std::string>());
  configuration["sourceFormat"] = formats::FormatName(format);
  if (!has_schema) configuration["autodetect"] = true;
  if (format == formats::Format::kJson)
    MoveFromCsvOptions(configuration, "encoding", "jsonOptions");
  if (format == formats::Format::kSheets) {
    MoveFromCsvOptions(configuration, "skipLeadingRows", "googleSheetsOptions");
  }
  if (hive_columns) {
    CompleteHiveOptions(configuration, *hive_columns);
  } else if (configuration.contains("hivePartitioningOptions")) {
    throw error::InvalidQuery("Hive partitioning options need WITH PARTITION COLUMNS");
  }
}

KeptOptions FileOptionsOf(const Json& configuration) {
  KeptOptions shown;
  for (const FileOption& option : kFileOptions) {
    const Json::json_pointer pointer(option.pointer);
    if (!configuration.contains(pointer) || configuration[pointer].empty()) continue;
    shown[std::string(option.name)] = {option.type().ToString(),
                                       LiteralOf(configuration[pointer], option.kind)};
  }
  return shown;
}

}  // namespace dremlin::warehouse::ddl
