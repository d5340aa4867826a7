#include "catalog/legacy_sql.h"

#include "catalog/json_members.h"

namespace dremlin {
namespace {

constexpr const char* kResources = "userDefinedFunctionResources";

}  // namespace

std::optional<bool> PrefixSaysLegacySql(std::string_view text) {
  text = TrimSpace(text);
  const std::string_view first_line = TrimSpace(text.substr(0, text.find('\n')));
  if (EqualsIgnoreCase(first_line, "#legacySQL")) return true;
  if (EqualsIgnoreCase(first_line, "#standardSQL")) return false;
  return std::nullopt;
}

bool IsLegacySql(std::string_view text, std::optional<bool> flag) {
  const std::optional<bool> prefix = PrefixSaysLegacySql(text);
  if (prefix && flag && prefix != flag) {
    throw error::Invalid("Query text specifies use_legacy_sql:{}, while API options specify:{}",
                         *prefix, *flag);
  }
  return prefix.value_or(flag.value_or(true));
}

std::vector<CodeResource> ReadCodeResources(const JsonFields& query) {
  std::vector<CodeResource> resources;
  for (const JsonFields& resource : query.Objects(kResources)) {
    if (resource.Has("inlineCode") == resource.Has("resourceUri")) {
      throw error::Invalid("Each of {} must have either inlineCode or resourceUri", kResources);
    }
    resources.push_back({ReadString(resource, "inlineCode"), ReadString(resource, "resourceUri")});
  }
  return resources;
}

void WriteCodeResources(Json& query, const std::vector<CodeResource>& resources) {
  for (const auto& [code, uri] : resources) {
    query[kResources].push_back(uri.empty() ? Json{{"inlineCode", code}}
                                            : Json{{"resourceUri", uri}});
  }
}

}  // namespace dremlin
