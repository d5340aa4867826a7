#include "warehouse/ddl/options.h"

#include "base/ascii.h"
#include "catalog/schema_json.h"
#include "types/time_text.h"
#include "types/value_text.h"
#include "warehouse/ddl/file_options.h"

namespace dremlin::warehouse::ddl {
namespace {

using sql::ast::Options;

// An option that changes nothing on one machine, and so is only stored and shown.
struct Inert {
  std::string_view name;
  TypeKind kind;
};

constexpr Inert kDatasetOptions[] = {{"default_kms_key_name", kString},
                                     {"failover_reservation", kString},
                                     {"is_primary", kBool},
                                     {"primary_replica", kString},
                                     {"storage_billing_model", kString}};
constexpr Inert kTableOptions[] = {{"enable_change_history", kBool},
                                   {"enable_fine_grained_mutations", kBool},
                                   {"kms_key_name", kString},
                                   {"max_staleness", kInterval}};
constexpr Inert kMaterializedViewOptions[] = {{"allow_non_incremental_definition", kBool},
                                              {"enable_refresh", kBool},
                                              {"max_staleness", kInterval},
                                              {"refresh_interval_minutes", kFloat64}};
constexpr Inert kExternalTableOptions[] = {{"max_staleness", kInterval}};
constexpr Inert kSearchIndexOptions[] = {{"analyzer", kString},
                                         {"analyzer_options", kString},
                                         {"default_index_column_granularity", kString}};
constexpr Inert kVectorIndexOptions[] = {{"distance_type", kString},
                                         {"index_type", kString},
                                         {"ivf_options", kString},
                                         {"tree_ah_options", kString}};

void KeepInert(const OptionValue& option, std::span<const Inert> known, KeptOptions& kept) {
  const auto found = std::ranges::find(known, option.name(), &Inert::name);
  if (found == known.end()) throw option.Unknown();
  option.KeepIn(kept, found->kind);
}

std::span<const Inert> InertOptionsOf(TableKind kind) {
  if (kind == TableKind::kTable) return kTableOptions;
  if (kind == TableKind::kMaterializedView) return kMaterializedViewOptions;
  if (kind == TableKind::kExternal) return kExternalTableOptions;
  return {};
}

bool ApplyToMetadata(const OptionValue& option, Metadata& metadata) {
  if (option.name() == "description") {
    metadata.description = option.String();
  } else if (option.name() == "friendly_name") {
    metadata.friendly_name = option.String();
  } else if (option.name() == "labels") {
    metadata.labels = option.Pairs();
  } else if (option.name() == "tags") {
    option.KeepIn(metadata.kept_options, PairsType());
  } else {
    return false;
  }
  return true;
}

bool ApplyToStoredRows(const OptionValue& option, Table& table) {
  if (table.kind != TableKind::kTable && table.kind != TableKind::kMaterializedView) return false;
  if (option.name() == "partition_expiration_days") {
    table.partition_expiration_ms = option.DaysAsMillis();
  } else if (option.name() == "require_partition_filter") {
    table.require_partition_filter = option.Flag();
  } else if (option.name() == "default_rounding_mode") {
    table.default_rounding_mode = RoundingModeNamed(option.String());
  } else {
    return false;
  }
  return true;
}

void ShowString(KeptOptions& shown, const std::string& name, std::string_view text) {
  if (!text.empty()) shown[name] = {"STRING", StringLiteral(text)};
}

void ShowDays(KeptOptions& shown, const std::string& name, std::optional<int64_t> millis) {
  if (!millis) return;
  const double days = static_cast<double>(*millis) * 1000 / kMicrosPerDay;
  shown[name] = {"FLOAT64", ToLiteral(Value::Float64(days).cell())};
}

void ShowFlag(KeptOptions& shown, const std::string& name, bool is_set) {
  if (is_set) shown[name] = {"BOOL", "true"};
}

KeptOptions OptionsOf(const Metadata& metadata) {
  KeptOptions shown = metadata.kept_options;
  ShowString(shown, "description", metadata.description);
  ShowString(shown, "friendly_name", metadata.friendly_name);
  std::vector<std::string> labels;
  for (const auto& [key, value] : metadata.labels) {
    labels.push_back(fmt::format("STRUCT({}, {})", StringLiteral(key), StringLiteral(value)));
  }
  if (!labels.empty()) {
    shown["labels"] = {PairsType().ToString(), fmt::format("[{}]", fmt::join(labels, ", "))};
  }
  return shown;
}

// To the millisecond, as in TIMESTAMP "2026-01-31T08:00:00.000Z".
std::string ExpirationLiteral(int64_t micros) {
  std::string seconds;
  AppendText(seconds, Datetime{micros - micros % kMicrosPerSecond}, 'T');
  return fmt::format("TIMESTAMP \"{}.{:03}Z\"", seconds, micros % kMicrosPerSecond / 1000);
}

}  // namespace

void ApplyOptions(const Context& context, const Options& options, Dataset& dataset) {
  for (const OptionValue& option : OptionValue::AllOf(context, options)) {
    if (option.name() == "location") {
      dataset.location = option.String();
    } else if (option.name() == "default_table_expiration_days") {
      dataset.default_table_expiration_ms = option.DaysAsMillis();
    } else if (option.name() == "default_partition_expiration_days") {
      dataset.default_partition_expiration_ms = option.DaysAsMillis();
    } else if (option.name() == "default_rounding_mode") {
      dataset.default_rounding_mode = RoundingModeNamed(option.String());
    } else if (option.name() == "is_case_insensitive") {
      dataset.is_case_insensitive = option.Flag();
    } else if (option.name() == "max_time_travel_hours") {
      dataset.max_time_travel_hours = option.Int64().value_or(kMaxTimeTravelHours);
    } else if (!ApplyToMetadata(option, dataset.metadata)) {
      KeepInert(option, kDatasetOptions, dataset.metadata.kept_options);
    }
  }
}

void ApplyOptions(const Context& context, const Options& options, Table& table) {
  for (const OptionValue& option : OptionValue::AllOf(context, options)) {
    if (option.name() == "expiration_timestamp") {
      table.expiration_micros = option.TimestampMicros();
    } else if (option.name() == "privacy_policy") {
      throw error::Unsupported("analysis rules on views");
    } else if (!ApplyToMetadata(option, table.metadata) && !ApplyToStoredRows(option, table) &&
               !(table.kind == TableKind::kExternal && ApplyFileOption(option, table.external))) {
      KeepInert(option, InertOptionsOf(table.kind), table.metadata.kept_options);
    }
  }
}

void ApplyOptions(const Context& context, const Options& options, Field& field) {
  for (const OptionValue& option : OptionValue::AllOf(context, options)) {
    if (option.name() == "description") {
      field.description = option.String();
    } else if (option.name() == "rounding_mode") {
      if (field.kind != kNumeric && field.kind != kBigNumeric) {
        throw error::InvalidQuery("Column {}: only NUMERIC and BIGNUMERIC have a rounding_mode",
                                  field.name);
      }
      field.rounding_mode = RoundingModeNamed(option.String());
    } else if (option.name() == "data_policies") {
      throw error::Unsupported("data policies");
    } else {
      throw option.Unknown();
    }
  }
}

void ApplyOptions(const Context& context, const Options& options, Routine& routine) {
  for (const OptionValue& option : OptionValue::AllOf(context, options)) {
    if (option.name() == "description") {
      routine.metadata.description = option.String();
    } else if (option.name() == "library" && routine.language == RoutineLanguage::kJavaScript) {
      routine.imported_libraries = option.StringOrStrings();
    } else if (option.name() == "strict_mode" && routine.kind == RoutineKind::kProcedure) {
      option.KeepIn(routine.metadata.kept_options, kBool);
    } else if (option.name() == "data_governance_type") {
      option.KeepIn(routine.metadata.kept_options, kString);
    } else {
      throw option.Unknown();
    }
  }
}

void ApplyOptions(const Context& context, const Options& options, Index& index) {
  for (const OptionValue& option : OptionValue::AllOf(context, options)) {
    if (index.kind == Index::Kind::kVector) {
      KeepInert(option, kVectorIndexOptions, index.options);
    } else if (option.name() == "data_types") {
      option.KeepIn(index.options, Type::ArrayOf(kString));
    } else {
      KeepInert(option, kSearchIndexOptions, index.options);
    }
  }
}

KeptOptions OptionsOf(const Dataset& dataset) {
  KeptOptions shown = OptionsOf(dataset.metadata);
  ShowString(shown, "location", ToLower(dataset.location));
  ShowDays(shown, "default_table_expiration_days", dataset.default_table_expiration_ms);
  ShowDays(shown, "default_partition_expiration_days", dataset.default_partition_expiration_ms);
  ShowString(shown, "default_rounding_mode", RoundingModeName(dataset.default_rounding_mode));
  ShowFlag(shown, "is_case_insensitive", dataset.is_case_insensitive);
  if (dataset.max_time_travel_hours != kMaxTimeTravelHours) {
    shown["max_time_travel_hours"] = {"INT64", std::to_string(dataset.max_time_travel_hours)};
  }
  return shown;
}

KeptOptions OptionsOf(const Table& table) {
  KeptOptions shown = OptionsOf(table.metadata);
  if (table.expiration_micros) {
    shown["expiration_timestamp"] = {"TIMESTAMP", ExpirationLiteral(*table.expiration_micros)};
  }
  ShowDays(shown, "partition_expiration_days", table.partition_expiration_ms);
  ShowFlag(shown, "require_partition_filter", table.require_partition_filter);
  ShowString(shown, "default_rounding_mode", RoundingModeName(table.default_rounding_mode));
  if (table.kind == TableKind::kExternal) shown.merge(FileOptionsOf(table.external));
  return shown;
}

KeptOptions OptionsOf(const Field& field) {
  KeptOptions shown;
  ShowString(shown, "description", field.description);
  ShowString(shown, "rounding_mode", RoundingModeName(field.rounding_mode));
  return shown;
}

KeptOptions OptionsOf(const Routine& routine) {
  KeptOptions shown = OptionsOf(routine.metadata);
  if (!routine.imported_libraries.empty()) {
    const Value libraries = Value::Of(Type::ArrayOf(kString), routine.imported_libraries);
    shown["library"] = {"ARRAY<STRING>", ToLiteral(libraries.cell())};
  }
  return shown;
}

}  // namespace dremlin::warehouse::ddl
