#include "formats/options.h"

#include "base/ascii.h"
#include "base/error.h"
#include "base/json_fields.h"

namespace dremlin::formats {
namespace {

template <typename T>
using Names = std::initializer_list<std::pair<std::string_view, T>>;

template <typename T>
T Choose(std::string_view option, std::string_view value, Names<T> names) {
  for (const auto& [name, choice] : names) {
    if (EqualsIgnoreCase(name, value)) return choice;
  }
  throw error::Invalid("Invalid value for {}: {} is not a valid value", option, value);
}

// The first choice is the default.
template <typename T>
T Choose(const JsonFields& fields, std::string_view option, Names<T> names) {
  const std::string value = fields.String(option).value_or("");
  return value.empty() ? names.begin()->second : Choose(option, value, names);
}

// A load has its CSV and JSON options at the top; an external table has them in a group.
JsonFields Group(const JsonFields& fields, std::string_view name) {
  return fields.Object(name).value_or(fields);
}

std::optional<int64_t> Count(const JsonFields& fields, std::string_view option) {
  const auto count = fields.Int64(option);
  if (count && *count < 0) throw error::Invalid("{} must not be negative", option);
  return count;
}

char SingleByte(std::string_view option, std::string_view text, bool latin1) {
  if (text == "\\t" || EqualsIgnoreCase(text, "tab")) return '\t';
  const auto continues = [](char c) { return (c & 0xC0) == 0x80; };
  if (!std::ranges::all_of(text.substr(1), continues) || text == "\n" || text == "\r") {
    throw error::Invalid("{} must be a single character other than a line end, but is \"{}\"",
                         option, text);
  }
  return latin1 && text.size() == 2 ? static_cast<char>(text[0] << 6 | (text[1] & 0x3F)) : text[0];
}

// Encodings are spelled in many ways: ISO-8859-1, ISO_8859_1, utf8.
std::string EncodingKey(std::string_view encoding) {
  std::string key = ToUpper(encoding);
  std::erase_if(key, [](char c) { return c == '-' || c == '_'; });
  return key;
}

void CheckEncodingOfBigQuery(std::string_view encoding) {
  const std::string key = EncodingKey(encoding);
  for (const auto* known : {"", "UTF8", "ISO88591", "UTF16BE", "UTF16LE", "UTF32BE", "UTF32LE"}) {
    if (key == known) return;
  }
  throw error::Invalid(
      "Invalid value for encoding: {}. BigQuery reads UTF-8, ISO-8859-1, UTF-16BE, "
      "UTF-16LE, UTF-32BE and UTF-32LE.",
      encoding);
}

CsvOptions ReadCsvOptions(const JsonFields& fields, bool latin1) {
  CsvOptions csv;
  if (const auto delimiter = fields.String("fieldDelimiter"); delimiter && !delimiter->empty()) {
    csv.delimiter = SingleByte("fieldDelimiter", *delimiter, latin1);
  }
  if (const auto quote = fields.String("quote")) {
    csv.quote = quote->empty() ? std::nullopt : std::optional(SingleByte("quote", *quote, latin1));
  }
  if (csv.quote == csv.delimiter.value_or(',')) {
    throw error::Invalid("fieldDelimiter and quote must differ");
  }
  csv.skip_leading_rows = Count(fields, "skipLeadingRows");
  csv.allow_quoted_newlines = fields.Bool("allowQuotedNewlines").value_or(false);
  csv.allow_jagged_rows = fields.Bool("allowJaggedRows").value_or(false);
  csv.preserve_control_characters = fields.Bool("preserveAsciiControlCharacters").value_or(false);
  csv.null_markers = fields.Strings("nullMarkers");
  if (const auto marker = fields.String("nullMarker"); marker && !marker->empty()) {
    if (!csv.null_markers.empty()) {
      throw error::Invalid("nullMarker and nullMarkers cannot both be set");
    }
    csv.null_markers = {*marker};
  }
  csv.column_match =
      Choose<ColumnMatch>(fields, "sourceColumnMatch",
                          {{"SOURCE_COLUMN_MATCH_UNSPECIFIED", ColumnMatch::kUnspecified},
                           {"POSITION", ColumnMatch::kPosition},
                           {"NAME", ColumnMatch::kName}});
  return csv;
}

TimeFormats ReadTimeFormats(const JsonFields& fields) {
  return {.date = fields.String("dateFormat").value_or(""),
          .time = fields.String("timeFormat").value_or(""),
          .datetime = fields.String("datetimeFormat").value_or(""),
          .timestamp = fields.String("timestampFormat").value_or(""),
          .zone = fields.String("timeZone").value_or("")};
}

void ReadTypeOptions(const JsonFields& fields, ReadOptions& options) {
  for (const std::string& name : fields.Strings("decimalTargetTypes")) {
    options.decimal_target_types.push_back(Choose<TypeKind>(
        "decimalTargetTypes", name,
        {{"NUMERIC", kNumeric}, {"BIGNUMERIC", kBigNumeric}, {"STRING", kString}}));
  }
  const JsonFields parquet = Group(fields, "parquetOptions");
  options.enum_as_string = parquet.Bool("enumAsString").value_or(options.lenient);
  options.enable_list_inference = parquet.Bool("enableListInference").value_or(options.lenient);
  options.maps_as_arrays =
      Choose<bool>(parquet, "mapTargetType",
                   {{"MAP_TARGET_TYPE_UNSPECIFIED", options.lenient}, {"ARRAY_OF_STRUCT", true}});
  options.use_avro_logical_types =
      Group(fields, "avroOptions").Bool("useAvroLogicalTypes").value_or(options.lenient);
}

HiveOptions ReadHiveOptions(const JsonFields& fields) {
  using enum HiveOptions::KeyTypes;
  return {.key_types = Choose<HiveOptions::KeyTypes>(
              fields, "mode", {{"AUTO", kAuto}, {"STRINGS", kStrings}, {"CUSTOM", kCustom}}),
          .source_uri_prefix = fields.RequiredString("sourceUriPrefix"),
          .require_partition_filter = fields.Bool("requirePartitionFilter").value_or(false)};
}

bool Supports(Format format, Compression compression) {
  switch (compression) {
    case Compression::kNone:
      return true;
    case Compression::kGzip:
      return format != Format::kAvro;
    case Compression::kDeflate:
      return format == Format::kAvro;
    case Compression::kSnappy:
      return format == Format::kAvro || format == Format::kParquet;
    case Compression::kZstd:
      return format == Format::kParquet;
  }
  return false;
}

}  // namespace

Format FormatNamed(std::string_view name) {
  if (EqualsIgnoreCase(name, "DATASTORE_BACKUP") || EqualsIgnoreCase(name, "BIGTABLE") ||
      EqualsIgnoreCase(name, "ICEBERG") || EqualsIgnoreCase(name, "DELTA_LAKE")) {
    throw error::Unsupported(fmt::format("the format {}", name));
  }
  return Choose<Format>("format", name,
                        {{"CSV", Format::kCsv},
                         {"NEWLINE_DELIMITED_JSON", Format::kJson},
                         {"JSON", Format::kJson},
                         {"AVRO", Format::kAvro},
                         {"PARQUET", Format::kParquet},
                         {"ORC", Format::kOrc},
                         {"GOOGLE_SHEETS", Format::kSheets},
                         {"SHEETS", Format::kSheets}});
}

std::string_view FormatName(Format format) {
  constexpr std::array<std::string_view, 6> kNames = {
      "CSV", "NEWLINE_DELIMITED_JSON", "AVRO", "PARQUET", "ORC", "GOOGLE_SHEETS"};
  return kNames.at(static_cast<size_t>(format));
}

bool IsSelfDescribing(Format format) {
  return format == Format::kAvro || format == Format::kParquet || format == Format::kOrc;
}

bool IsLatin1(std::string_view encoding) { return EncodingKey(encoding) == "ISO88591"; }

ReadOptions ReadOptionsFromJson(const nlohmann::json& configuration) {
  const JsonFields fields(configuration);
  ReadOptions options;
  options.format = FormatNamed(fields.String("sourceFormat").value_or("CSV"));
  if (fields.String("jsonExtension") == "GEOJSON")
    throw error::Unsupported("jsonExtension GEOJSON");
  if (fields.Has("referenceFileSchemaUri")) throw error::Unsupported("referenceFileSchemaUri");
  if (fields.String("fileSetSpecType").value_or("").ends_with("MANIFEST")) {
    throw error::Unsupported("manifest files");
  }
  options.autodetect = fields.Bool("autodetect").value_or(false);
  options.lenient = fields.Bool("dremlinLenient").value_or(false);
  options.decimal_mark =
      Choose<char>(fields, "dremlinDecimalMark", {{"", '\0'}, {".", '.'}, {",", ','}});
  options.ignore_unknown_values = fields.Bool("ignoreUnknownValues").value_or(false);
  options.max_bad_records = Count(fields, "maxBadRecords").value_or(0);

  const JsonFields text =
      Group(fields, options.format == Format::kJson ? "jsonOptions" : "csvOptions");
  options.encoding = text.String("encoding").value_or("");
  if (!options.lenient) CheckEncodingOfBigQuery(options.encoding);
  options.csv = ReadCsvOptions(text, IsLatin1(options.encoding));
  if (const auto sheets = fields.Object("googleSheetsOptions")) {
    options.sheet_range = sheets->String("range").value_or("");
    if (const auto rows = Count(*sheets, "skipLeadingRows")) options.csv.skip_leading_rows = rows;
  }
  options.time_formats = ReadTimeFormats(fields);
  options.column_name_map =
      Choose<ColumnNameMap>(fields, "columnNameCharacterMap",
                            {{"COLUMN_NAME_CHARACTER_MAP_UNSPECIFIED", ColumnNameMap::kUnspecified},
                             {"STRICT", ColumnNameMap::kStrict},
                             {"V1", ColumnNameMap::kV1},
                             {"V2", ColumnNameMap::kV2}});
  ReadTypeOptions(fields, options);
  if (const auto hive = fields.Object("hivePartitioningOptions");
      hive && (hive->Has("mode") || hive->Has("sourceUriPrefix"))) {
    options.hive = ReadHiveOptions(*hive);
  }
  return options;
}

WriteOptions WriteOptionsFromJson(const nlohmann::json& configuration) {
  const JsonFields fields(configuration);
  WriteOptions options;
  options.format = FormatNamed(fields.String("destinationFormat").value_or("CSV"));
  options.compression = Choose<Compression>(fields, "compression",
                                            {{"NONE", Compression::kNone},
                                             {"GZIP", Compression::kGzip},
                                             {"DEFLATE", Compression::kDeflate},
                                             {"SNAPPY", Compression::kSnappy},
                                             {"ZSTD", Compression::kZstd}});
  if (!Supports(options.format, options.compression)) {
    throw error::Invalid("Compression {} is not supported for the format {}",
                         *fields.String("compression"), FormatName(options.format));
  }
  if (const auto delimiter = fields.String("fieldDelimiter"); delimiter && !delimiter->empty()) {
    options.delimiter = SingleByte("fieldDelimiter", *delimiter, /*latin1=*/true);
  }
  options.print_header = fields.Bool("printHeader").value_or(true);
  options.use_avro_logical_types = fields.Bool("useAvroLogicalTypes").value_or(false);
  return options;
}

}  // namespace dremlin::formats
