#include "catalog/table_rules.h"

#include <set>

#include "base/ascii.h"
#include "base/limits.h"
#include "catalog/schema_json.h"

namespace dremlin {
namespace {

constexpr size_t kMaxClusteringColumns = 4;
constexpr int64_t kMinTableExpirationMs = 3'600'000;
// About 10,000 years, so that adding it to the present cannot overflow.
constexpr int64_t kMaxExpirationMs = int64_t{1} << 48;

constexpr std::string_view kForbiddenInNames = "!\"$()*,./;?@[\\]^`{}~";
constexpr std::array<std::string_view, 9> kReservedPrefixes = {
    "_TABLE_",        "_FILE_",       "_PARTITION",        "_ROW_TIMESTAMP",         "__ROOT__",
    "_COLIDENTIFIER", "_CHANGE_TYPE", "_CHANGE_TIMESTAMP", "_CHANGE_SEQUENCE_NUMBER"};

void CheckFieldName(std::string_view name) {
  if (name.empty() || name.size() > limits::kMaxColumnNameLength ||
      name.find_first_of(kForbiddenInNames) != std::string_view::npos) {
    throw error::Invalid(
        "Invalid field name \"{}\". Fields must contain the allowed characters, and be at most {} "
        "characters long.",
        name, limits::kMaxColumnNameLength);
  }
  for (const std::string_view prefix : kReservedPrefixes) {
    if (StartsWithIgnoreCase(name, prefix)) {
      throw error::Invalid(
          "Invalid field name \"{}\". Field names are not allowed to start with the "
          "(case-insensitive) prefix {}",
          name, prefix);
    }
  }
}

void CheckParameters(const Field& field) {
  if (field.max_length &&
      (*field.max_length < 1 || (field.kind != kString && field.kind != kBytes))) {
    throw error::Invalid("Field {}: maxLength must be positive, and is only for STRING and BYTES",
                         field.name);
  }
  if (field.case_insensitive && field.kind != kString) {
    throw error::Invalid("Field {}: only a STRING may have a collation", field.name);
  }
  if (!field.precision && !field.scale) return;
  const int64_t scale = field.scale.value_or(0);
  const int64_t precision = field.precision.value_or(0);
  const bool is_big = field.kind == kBigNumeric;
  if ((field.kind != kNumeric && !is_big) || scale < 0 || scale > (is_big ? 38 : 9) ||
      precision < std::max<int64_t>(scale, 1) || precision > scale + (is_big ? 38 : 29)) {
    throw error::Invalid("Field {}: precision {} and scale {} do not fit the type {}", field.name,
                         precision, scale, RestTypeName(field.kind));
  }
}

// Returns how many fields there are, nested ones included.
size_t CheckFields(const Schema& fields, int depth) {
  size_t count = fields.size();
  std::set<std::string> names;
  for (const Field& field : fields) {
    CheckFieldName(field.name);
    CheckParameters(field);
    if (!names.insert(ToLower(field.name)).second) {
      throw error::Invalid("Field {} already exists in schema", field.name);
    }
    if (field.kind != kStruct) continue;
    if (field.fields.empty()) {
      throw error::Invalid("Field {} is type RECORD but has no schema", field.name);
    }
    if (depth >= limits::kMaxRecordDepth) {
      throw error::Invalid("Field {} is nested too deeply: the limit is {} levels of RECORD",
                           field.name, limits::kMaxRecordDepth);
    }
    count += CheckFields(field.fields, depth + 1);
  }
  return count;
}

void CheckRange(const RangePartitioning& range) {
  if (range.interval <= 0 || range.start >= range.end) {
    throw error::Invalid("Range partitioning needs a positive interval, and a start below its end");
  }
}

void CheckPartitioning(const Table& table) {
  if (table.require_partition_filter && !table.is_partitioned()) {
    throw error::Invalid("Cannot require a partition filter: the table is not partitioned");
  }
  const auto* time = std::get_if<TimePartitioning>(&table.partitioning);
  if (const auto ms = table.partition_expiration_ms;
      ms && (time == nullptr || *ms <= 0 || *ms > kMaxExpirationMs)) {
    throw error::Invalid("A partition expiration must be positive, and needs time partitioning");
  }
  const std::string_view column = PartitionColumn(table.partitioning);
  if (column.empty()) return;
  const std::optional<size_t> index = FindField(table.schema, column);
  if (!index) {
    throw error::Invalid("The field specified for partitioning cannot be found in the schema.");
  }
  const Type type = table.schema[*index].type();
  if (time == nullptr) {
    CheckRange(std::get<RangePartitioning>(table.partitioning));
    if (type.is(kInt64)) return;
    throw error::Invalid(
        "The field specified for range partitioning can only be of type INTEGER. The type found "
        "is: {}.",
        type);
  }
  if (!type.is(kDate) && !type.is(kDatetime) && !type.is(kTimestamp)) {
    throw error::Invalid(
        "The field specified for time partitioning can only be of type TIMESTAMP, DATE or "
        "DATETIME. The type found is: {}.",
        type);
  }
  if (type.is(kDate) && time->unit == PartitionUnit::kHour) {
    throw error::Invalid("Hourly partitioning is not supported on the DATE field {}", column);
  }
}

void CheckClustering(const Table& table) {
  if (table.clustering.size() > kMaxClusteringColumns) {
    throw error::Invalid("{} clustering fields specified, exceeding the limit of {}.",
                         table.clustering.size(), kMaxClusteringColumns);
  }
  for (const std::string& column : table.clustering) {
    const std::optional<size_t> index = FindField(table.schema, column);
    if (!index) {
      throw error::Invalid(
          "The field specified for clustering cannot be found in the schema. Invalid field: {}",
          column);
    }
    const Type type = table.schema[*index].type();
    for (const TypeKind kind : {kFloat64, kBytes, kTime, kInterval, kJson, kArray, kStruct}) {
      if (type.is(kind)) {
        throw error::Invalid("Field {} has type {}, which is not supported for clustering.", column,
                             type);
      }
    }
  }
}

void CheckKeyColumns(const Table& table, const std::vector<std::string>& columns) {
  for (const std::string& column : columns) {
    if (!FindField(table.schema, column)) {
      throw error::Invalid("Key column {} is not found in the schema", column);
    }
  }
}

void CheckFieldsUpdate(const TableName& table, const std::string& prefix, const Schema& before,
                       const Schema& after) {
  for (const Field& old : before) {
    const std::string path = prefix + old.name;
    const std::optional<size_t> index = FindField(after, old.name);
    if (!index) throw SchemaMismatch(table, fmt::format("Field {} is missing in new schema", path));
    const Field& field = after[*index];
    if (field.kind != old.kind ||
        (field.kind == kRange && field.range_element != old.range_element)) {
      throw SchemaMismatch(table, fmt::format("Field {} has changed type from {} to {}", path,
                                              RestTypeName(old.kind), RestTypeName(field.kind)));
    }
    if (!HasWiderParameters(old, field)) {
      throw SchemaMismatch(table,
                           fmt::format("Field {} has a narrower length, precision or scale", path));
    }
    if (field.mode != old.mode && (old.mode != Mode::kRequired || field.mode != Mode::kNullable)) {
      throw SchemaMismatch(table, fmt::format("Field {} has changed mode from {} to {}", path,
                                              ModeName(old.mode), ModeName(field.mode)));
    }
    CheckFieldsUpdate(table, path + '.', old.fields, field.fields);
  }
  for (const Field& field : after) {
    if (field.mode == Mode::kRequired && !FindField(before, field.name)) {
      throw SchemaMismatch(
          table, fmt::format("Cannot add required fields to an existing schema. (field: {}{})",
                             prefix, field.name));
    }
  }
}

}  // namespace

void CheckDataset(const Dataset& dataset) {
  CheckDatasetId(dataset.name.dataset);
  CheckLabels(dataset.metadata.labels);
  IsCaseInsensitiveCollation(dataset.default_collation);
  const int64_t hours = dataset.max_time_travel_hours;
  if (hours < kMinTimeTravelHours || hours > kMaxTimeTravelHours || hours % 24 != 0) {
    throw error::Invalid("The time travel window must be a multiple of 24 from {} to {} hours",
                         kMinTimeTravelHours, kMaxTimeTravelHours);
  }
  if (const auto ms = dataset.default_table_expiration_ms;
      ms && (*ms < kMinTableExpirationMs || *ms > kMaxExpirationMs)) {
    throw error::Invalid("The default table expiration must be from one hour to 8,000 years");
  }
  if (const auto ms = dataset.default_partition_expiration_ms;
      ms && (*ms <= 0 || *ms > kMaxExpirationMs)) {
    throw error::Invalid(
        "The default partition expiration must be positive, and at most 8,000 years");
  }
}

void CheckSchema(const Schema& schema) {
  if (const size_t count = CheckFields(schema, 0); count > limits::kMaxColumns) {
    throw error::Invalid("Too many fields: {}, max allowed field count: {}", count,
                         limits::kMaxColumns);
  }
}

void CheckTable(const Table& table) {
  CheckTableId(table.name.table);
  CheckLabels(table.metadata.labels);
  IsCaseInsensitiveCollation(table.default_collation);
  CheckSchema(table.schema);
  CheckPartitioning(table);
  CheckClustering(table);
  CheckKeyColumns(table, table.primary_key);
  for (const ForeignKey& key : table.foreign_keys) CheckKeyColumns(table, key.columns);
  if (table.view.query.size() > limits::kMaxViewBytes) {
    throw error::Invalid("The view is too large. The maximum view length is 256K characters.");
  }
}

bool HasWiderParameters(const Field& from, const Field& to) {
  if (to.max_length) return from.max_length && *from.max_length <= *to.max_length;
  if (!to.precision) return true;
  const int64_t from_scale = from.scale.value_or(0);
  const int64_t to_scale = to.scale.value_or(0);
  return from.precision && from_scale <= to_scale &&
         *from.precision - from_scale <= *to.precision - to_scale;
}

void CheckSchemaUpdate(const TableName& table, const Schema& before, const Schema& after) {
  if (!before.empty()) CheckFieldsUpdate(table, "", before, after);
}

Error SchemaMismatch(const TableName& table, std::string_view cause) {
  return error::Invalid("Provided Schema does not match Table {}. {}", table.ToString(), cause);
}

Error WrongKind(const Table& table) {
  return error::Invalid("{} is not allowed for this operation because it currently has type {}.",
                        table.name.ToString(), TableKindName(table.kind));
}

}  // namespace dremlin
