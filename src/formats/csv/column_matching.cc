#include "formats/csv/column_matching.h"

#include "base/ascii.h"
#include "formats/column_names.h"

namespace dremlin::formats {
namespace {

ColumnTargets ByPosition(const Schema& schema) {
  ColumnTargets targets;
  for (size_t i = 0; i < schema.size(); ++i) targets.emplace_back(i);
  return targets;
}

ColumnTargets ByName(const std::vector<std::string>& header, const Schema& schema,
                     const ReadOptions& options) {
  std::unordered_map<std::string, size_t> unused;
  for (size_t i = 0; i < schema.size(); ++i) unused.emplace(ToLower(schema[i].name), i);
  const auto take = [&](std::string_view name) {
    const auto node = unused.extract(ToLower(name));
    return node ? std::optional(node.mapped()) : std::nullopt;
  };
  const std::vector<std::string> names = NamesOfHeader(header, options);
  ColumnTargets targets;
  for (size_t i = 0; i < header.size(); ++i) {
    auto target = take(header[i]);
    if (!target) target = take(names[i]);
    for (size_t field = 0; !target && names[i].empty() && field < schema.size(); ++field) {
      if (schema[field].name == GeneratedName(schema[field].kind, i)) {
        target = take(schema[field].name);
      }
    }
    targets.push_back(target);
  }
  return targets;
}

}  // namespace

ColumnTargets MatchColumns(const std::vector<std::string>& header, const Schema& schema,
                           const ReadOptions& options) {
  const ColumnMatch match = options.csv.column_match;
  if (match == ColumnMatch::kName && options.csv.skip_leading_rows.value_or(0) == 0 &&
      !options.autodetect && !options.lenient) {
    throw error::Invalid("sourceColumnMatch NAME needs a header: set skipLeadingRows");
  }
  if (header.empty() || match == ColumnMatch::kPosition ||
      (match != ColumnMatch::kName && !options.autodetect && !options.lenient)) {
    return ByPosition(schema);
  }

  ColumnTargets targets = ByName(header, schema, options);
  size_t unknown = 0;
  while (unknown < header.size() && (targets[unknown] || header[unknown].empty())) ++unknown;
  if (unknown == header.size()) return targets;
  // A schema that was given with autodetect may name the columns in its own way.
  const bool none_known = std::ranges::none_of(targets, HasTarget);
  if (match != ColumnMatch::kName && (none_known || !options.lenient)) return ByPosition(schema);
  if (options.ignore_unknown_values) return targets;
  throw error::Invalid(
      "The header has the column {}, which the table lacks. Set ignoreUnknownValues to leave it "
      "out, or sourceColumnMatch to POSITION to disregard the names.",
      Shown(header[unknown]));
}

bool NamesAnyField(const std::vector<std::string>& header, const Schema& schema,
                   const ReadOptions& options) {
  return std::ranges::any_of(ByName(header, schema, options), HasTarget);
}

std::vector<std::string> NamesOfHeader(const std::vector<std::string>& header,
                                       const ReadOptions& options) {
  std::vector<std::string> names;
  UniqueNames unique;
  for (const std::string& cell : header) {
    const std::string name = ColumnName(cell, options);
    names.push_back(name.empty() ? name : unique.Claim(name, names.size()));
  }
  return names;
}

}  // namespace dremlin::formats
