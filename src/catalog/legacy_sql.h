// What a query job and a view both say of legacy SQL: whether they are in it, and their JavaScript.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/json_fields.h"

namespace dremlin {

// True if the first line is "#legacySQL", false if it is "#standardSQL", and otherwise absent.
std::optional<bool> PrefixSaysLegacySql(std::string_view text);
// The prefix decides, or else `useLegacySql`, which is true by default. Throws if they disagree.
bool IsLegacySql(std::string_view text, std::optional<bool> flag);

// One of `userDefinedFunctionResources`. It has one of the two.
struct CodeResource {
  std::string inline_code;
  std::string uri;
  bool operator==(const CodeResource&) const = default;
};

std::vector<CodeResource> ReadCodeResources(const JsonFields& query);
void WriteCodeResources(Json& query, const std::vector<CodeResource>& resources);

}  // namespace dremlin
