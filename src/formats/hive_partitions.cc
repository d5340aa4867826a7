#include "formats/hive_partitions.h"

#include "base/ascii.h"
#include "base/encoding.h"
#include "formats/cells/column_profile.h"

namespace dremlin::formats {
namespace {

constexpr size_t kMaxKeys = 10;
constexpr std::string_view kNullValue = "__HIVE_DEFAULT_PARTITION__";

using Folders = std::vector<std::pair<std::string, std::string>>;

// Hive writes ':' and the like as %3A.
std::string Unescaped(std::string_view text) {
  std::string plain;
  for (size_t i = 0; i < text.size(); ++i) {
    const bool is_escape = text[i] == '%' && i + 2 < text.size() &&
                           HexDigitValue(text[i + 1]) >= 0 && HexDigitValue(text[i + 2]) >= 0;
    plain += is_escape
                 ? static_cast<char>(HexDigitValue(text[i + 1]) * 16 + HexDigitValue(text[i + 2]))
                 : text[i];
    i += is_escape ? 2 : 0;
  }
  return IsValidUtf8(plain) ? plain : std::string(text);
}

Folders FoldersOf(std::string_view uri, std::string_view prefix) {
  if (!uri.starts_with(prefix)) {
    throw error::Invalid("The file {} is not under sourceUriPrefix {}", uri, prefix);
  }
  Folders folders;
  std::string_view rest = uri.substr(prefix.size());
  for (size_t slash = rest.find('/'); slash != std::string_view::npos; slash = rest.find('/')) {
    const std::string_view folder = rest.substr(0, slash);
    rest.remove_prefix(slash + 1);
    const size_t equals = folder.find('=');
    if (equals == std::string_view::npos) continue;
    folders.emplace_back(folder.substr(0, equals), Unescaped(folder.substr(equals + 1)));
  }
  if (folders.empty() || folders.size() > kMaxKeys) {
    throw error::Invalid("The file {} must lie in from 1 to {} key=value folders under {}", uri,
                         kMaxKeys, prefix);
  }
  return folders;
}

// From a prefix that ends in /{day:DATE}/{n:INTEGER}.
Schema DeclaredKeys(std::string_view prefix) {
  Schema keys;
  for (size_t open = prefix.find('{'); open != std::string_view::npos; open = prefix.find('{')) {
    prefix.remove_prefix(open + 1);
    const std::string_view key = prefix.substr(0, prefix.find('}'));
    const size_t colon = key.find(':');
    const auto kind = KindNamed(key.substr(colon + 1));
    if (colon == std::string_view::npos || !kind || *kind >= kInterval) {
      throw error::Invalid("Invalid partition key in sourceUriPrefix: {{{}}}", key);
    }
    keys.push_back({.name = std::string(key.substr(0, colon)), .kind = *kind});
  }
  if (keys.empty()) throw error::Invalid("CUSTOM mode needs {{key:TYPE}} in sourceUriPrefix");
  return keys;
}

TypeKind DetectKind(const std::vector<Folders>& files, size_t key) {
  const ProfileRules rules({});
  ColumnProfile profile(rules);
  for (const Folders& folders : files) {
    if (folders[key].second != kNullValue) profile.Add(folders[key].second, 0);
  }
  const TypeKind kind = profile.Kind();
  return kind == kInt64 || kind == kDate || kind == kTimestamp ? kind : kString;
}

Value ValueOf(const Field& key, const std::string& text, const SourceFile& file) {
  if (text == kNullValue) return Value::Null(key.kind);
  Column column(key.kind, 1);
  if (!CellParser(key, {}).Parse(text, column, 0)) {
    throw error::Invalid("The partition key {} of {} is not {}", key.name, file.uri, key.type());
  }
  return Value(Cell(column.View(), 0));
}

}  // namespace

HivePartitions FindHivePartitions(const std::vector<SourceFile>& files, const HiveOptions& options,
                                  const Schema& schema) {
  const bool is_custom = options.key_types == HiveOptions::KeyTypes::kCustom;
  const std::string_view whole = options.source_uri_prefix;
  const std::string_view prefix = is_custom ? whole.substr(0, whole.find('{')) : whole;
  HivePartitions partitions{.keys = is_custom ? DeclaredKeys(whole) : Schema()};
  std::vector<Folders> folders;
  for (const SourceFile& file : files) {
    folders.push_back(FoldersOf(file.uri, prefix));
    if (partitions.keys.empty()) {
      for (const auto& [name, value] : folders[0]) partitions.keys.push_back({.name = name});
    }
    if (!std::ranges::equal(folders.back(), partitions.keys,
                            [](auto& folder, auto& key) { return folder.first == key.name; })) {
      throw error::Invalid("The partition keys of {} differ from those of the table", file.uri);
    }
  }
  for (size_t i = 0; i < partitions.keys.size(); ++i) {
    Field& key = partitions.keys[i];
    if (const auto declared = FindField(schema, key.name)) {
      key.kind = schema[*declared].kind;
    } else if (options.key_types == HiveOptions::KeyTypes::kAuto) {
      key.kind = DetectKind(folders, i);
    }
    if (key.kind >= kInterval) throw error::Invalid("Invalid type of partition key {}", key.name);
  }
  for (size_t file = 0; file < files.size(); ++file) {
    std::vector<Value>& values = partitions.values.emplace_back();
    for (size_t i = 0; i < partitions.keys.size(); ++i) {
      values.push_back(ValueOf(partitions.keys[i], folders[file][i].second, files[file]));
    }
  }
  return partitions;
}

}  // namespace dremlin::formats
