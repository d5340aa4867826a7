#include "sql/legacy/records.h"

#include "base/ascii.h"

namespace dremlin::sql::legacy {
namespace {

std::optional<FoundLeaf> Spelled(const Leaf& leaf, std::string_view own, std::string_view written) {
  if (EqualsIgnoreCase(own, written)) return FoundLeaf{&leaf, "", std::string(written)};
  for (const std::string& table : leaf.tables) {
    if (!IsInside(written, table)) continue;
    const std::string_view rest = written.substr(table.size() + 1);
    if (EqualsIgnoreCase(rest, own)) return FoundLeaf{&leaf, table, std::string(rest)};
  }
  return std::nullopt;
}

void Keep(FoundLeaf& kept, std::optional<FoundLeaf> found, const Name& name) {
  if (!found) return;
  if (kept.leaf != nullptr && !plan::AreSame(kept.leaf->value, found->leaf->value)) {
    throw error::At(name.position, "Ambiguous field name '{}'", name.name);
  }
  kept = std::move(*found);
}

}  // namespace

FoundLeaf FindLeaf(const std::vector<Leaf>& leaves, const Name& name) {
  FoundLeaf found;
  for (const Leaf& leaf : leaves) Keep(found, Spelled(leaf, leaf.name, name.name), name);
  if (found.leaf != nullptr) return found;
  for (const Leaf& leaf : leaves) {
    for (const std::string& other : leaf.other_names) {
      Keep(found, Spelled(leaf, other, name.name), name);
    }
  }
  return found;
}

FoundLeaf GetLeaf(const std::vector<Leaf>& leaves, const Name& name) {
  if (FoundLeaf found = FindLeaf(leaves, name); found.leaf != nullptr) return found;
  if (!FindLeavesUnder(leaves, name).empty()) {
    throw error::At(name.position, "Field '{0}' is not a leaf field; name a field in it, or {0}.*",
                    name.name);
  }
  std::vector<std::string> names;
  for (const Leaf& leaf : leaves) names.push_back(leaf.name);
  throw error::At(name.position, "Field '{}' not found{}", name.name, Suggestion(name.name, names));
}

std::vector<FoundLeaf> FindLeavesUnder(const std::vector<Leaf>& leaves, const Name& prefix) {
  std::vector<FoundLeaf> found;
  for (const Leaf& leaf : leaves) {
    if (leaf.is_pseudocolumn) continue;
    const auto table = std::ranges::find_if(leaf.tables, [&](const std::string& name) {
      return prefix.name.size() >= name.size() && IsInside(name + '.' + leaf.name, prefix.name);
    });
    if (table != leaf.tables.end()) {
      found.push_back({&leaf, *table, leaf.name});
    } else if (IsInside(leaf.name, prefix.name)) {
      found.push_back({&leaf, "", leaf.name});
    }
  }
  return found;
}

bool IsInside(std::string_view name, std::string_view record) {
  return name.size() > record.size() && name[record.size()] == '.' &&
         StartsWithIgnoreCase(name, record);
}

std::string FlatName(std::string name) {
  std::ranges::replace(name, '.', '_');
  return name;
}

}  // namespace dremlin::sql::legacy
