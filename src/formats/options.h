// The options with which files are read and written, as load jobs, external tables and extract
// jobs spell them.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "types/type.h"

namespace dremlin::formats {

enum class Format { kCsv, kJson, kAvro, kParquet, kOrc, kSheets };
enum class Compression { kNone, kGzip, kDeflate, kSnappy, kZstd };
enum class ColumnMatch { kUnspecified, kPosition, kName };
enum class ColumnNameMap { kUnspecified, kStrict, kV1, kV2 };

// Takes any letter case, and the spellings of both REST and SQL (NEWLINE_DELIMITED_JSON, JSON).
Format FormatNamed(std::string_view name);
// The REST spelling.
std::string_view FormatName(Format format);
// Whether the files hold their own schema, so that a load needs neither one nor autodetect.
bool IsSelfDescribing(Format format);

bool IsLatin1(std::string_view encoding);

struct CsvOptions {
  std::optional<char> delimiter;    // If absent, detected under autodetect and else a comma.
  std::optional<char> quote = '"';  // If absent, nothing is quoted.
  std::optional<int64_t> skip_leading_rows;
  bool allow_quoted_newlines = false;
  bool allow_jagged_rows = false;
  bool preserve_control_characters = false;
  std::vector<std::string> null_markers;  // If there are none, an empty field is NULL.
  ColumnMatch column_match = ColumnMatch::kUnspecified;
};

// CAST format elements; a format that is set is the only accepted spelling.
struct TimeFormats {
  std::string date;
  std::string time;
  std::string datetime;
  std::string timestamp;
  std::string zone;  // For timestamps that name none; UTC if empty.
};

struct HiveOptions {
  enum class KeyTypes { kAuto, kStrings, kCustom };
  KeyTypes key_types = KeyTypes::kAuto;
  std::string source_uri_prefix;
  bool require_partition_filter = false;
};

struct ReadOptions {
  Format format = Format::kCsv;
  bool autodetect = false;
  // Reads a file as people save it (docs/loading.md), where BigQuery would refuse or misread it.
  bool lenient = false;
  char decimal_mark = 0;         // Of a lenient load: '.', ',' or 0 to let the file prove it.
  bool sample_all_rows = false;  // Detection reads the whole of each file, not its start.
  bool ignore_unknown_values = false;
  int64_t max_bad_records = 0;
  std::string encoding;  // Of CSV and JSON; UTF-8 if empty.
  CsvOptions csv;
  TimeFormats time_formats;
  ColumnNameMap column_name_map = ColumnNameMap::kUnspecified;
  std::vector<TypeKind> decimal_target_types;
  bool enum_as_string = false;
  bool enable_list_inference = false;
  bool maps_as_arrays = false;
  bool use_avro_logical_types = false;
  std::string sheet_range;
  std::optional<HiveOptions> hive;
  bool add_file_name = false;  // Adds a last column, _FILE_NAME, with each row's URI.
};

// Reads a JobConfigurationLoad or an ExternalDataConfiguration, and ignores the members that are
// not about files. "dremlinLenient" and "dremlinDecimalMark" are Dremlin's own members.
ReadOptions ReadOptionsFromJson(const nlohmann::json& configuration);

struct WriteOptions {
  Format format = Format::kCsv;
  Compression compression = Compression::kNone;
  char delimiter = ',';
  bool print_header = true;
  bool use_avro_logical_types = false;
};

// Reads a JobConfigurationExtract, and refuses a compression that the format lacks.
WriteOptions WriteOptionsFromJson(const nlohmann::json& configuration);

}  // namespace dremlin::formats
