#include "sql/analysis/grouping.h"

#include "base/limits.h"
#include "sql/analysis/comparison_keys.h"
#include "sql/analysis/query.h"

namespace dremlin::sql {
namespace {

using ast::GroupingItem;
using KeySet = Grouping::KeySet;

void CheckSetCount(size_t count, Position position) {
  if (count <= limits::kMaxGroupingSets) return;
  throw error::At(position, "At most {} grouping sets are allowed", limits::kMaxGroupingSets);
}

KeySet Joined(KeySet a, const KeySet& b) {
  for (const size_t key : b) {
    if (std::ranges::count(a, key) == 0) a.push_back(key);
  }
  return a;
}

std::vector<KeySet> SetsOf(const GroupingItem& item, const KeyAdder& add_key) {
  std::vector<KeySet> sets(item.kind == GroupingItem::kSets ? 0 : 1);
  for (const ast::ExprPtr& expr : item.exprs) sets[0] = Joined(sets[0], {add_key(*expr, item)});
  for (const GroupingItem& member : item.items) {
    if (item.kind != GroupingItem::kSets && member.exprs.empty()) {
      throw error::At(member.position, "ROLLUP and CUBE do not support the empty grouping set");
    }
    const std::vector<KeySet> member_sets = SetsOf(member, add_key);
    if (item.kind == GroupingItem::kSets) {
      sets.insert(sets.end(), member_sets.begin(), member_sets.end());
    } else {
      // A CUBE extends every set so far, and a ROLLUP only the longest.
      const size_t count = sets.size();
      for (size_t i = item.kind == GroupingItem::kCube ? 0 : count - 1; i < count; ++i) {
        sets.push_back(Joined(sets[i], member_sets[0]));
      }
    }
    CheckSetCount(sets.size(), item.position);
  }
  return sets;
}

bool IsBefore(Position a, Position b) {
  return std::pair(a.line, a.column) < std::pair(b.line, b.column);
}

}  // namespace

Grouping::Grouping(const Scope& scope, RelationPtr input)
    : scope_(scope), input_(std::move(input)), input_columns_(plan::OutputColumns(input_)) {}

// Two constants are different keys even if equal, since a grouping set may leave out just one.
std::optional<size_t> Grouping::FindKey(const ExprPtr& expr) const {
  for (size_t i = 0; i < keys_.size(); ++i) {
    const ExprPtr& key = keys_[i].value;
    if (key == expr || (key->As<Value>() == nullptr && plan::AreSame(key, expr))) return i;
  }
  return std::nullopt;
}

size_t Grouping::AddKey(const Typed& key) {
  if (!key.type().SupportsGrouping()) {
    throw error::At(key.position, "Grouping by expressions of type {} is not allowed", key.type());
  }
  if (const std::optional<size_t> known = FindKey(key.expr)) return *known;
  keys_.push_back({key.expr, plan::Ref(scope_.columns().New(key.type()))});
  return keys_.size() - 1;
}

ExprPtr Grouping::ReplaceKeys(const ExprPtr& expr, bool only_paths) const {
  return plan::Replace(expr, [&](const ExprPtr& part) {
    const bool is_skipped = part->As<Value>() || (only_paths && !plan::IsTrivial(part));
    const std::optional<size_t> key = is_skipped ? std::nullopt : FindKey(part);
    return key ? keys_[*key].output : nullptr;
  });
}

bool Grouping::NeedsMoreKeys(const ExprPtr& expr) const {
  return plan::Intersect(plan::FreeColumns(ReplaceKeys(expr)), input_columns_);
}

RelationPtr Grouping::Build(const Aggregates& aggregates) {
  plan::Aggregate node{.aggregates = aggregates.calls, .grouping_sets = sets_};
  std::vector<plan::Computed> after;
  const auto add_grouping = [&](const plan::Column& column, size_t key) {
    if (sets_.empty()) {
      after.push_back({column, plan::Int64(0)});
    } else {
      node.groupings.push_back({column, key});
    }
  };
  for (const Key& key : keys_) {
    const plan::Column& output = *key.output->As<plan::Column>();
    if (!NeedsKey(output.type)) {
      node.keys.push_back({output, key.value});
      continue;
    }
    const ExprPtr comparison_key = KeyOf(scope_, key.value);
    node.keys.push_back({scope_.columns().New(comparison_key->type), comparison_key});
    const plan::Column any = scope_.columns().New(output.type);
    node.aggregates.push_back({any, plan::BuiltinAggregate("ANY_VALUE", {key.value})});
    // The key is NULL where a grouping set leaves it out.
    after.push_back({output, plan::If(plan::IsNull(plan::Ref(node.keys.back().column)),
                                      plan::Null(output.type), plan::Ref(any))});
  }
  for (const auto& [column, argument] : aggregates.groupings) {
    const std::optional<size_t> key = FindKey(argument.expr);
    if (!key) {
      throw error::At(argument.position,
                      "GROUPING must have an argument that exists within the group-by expression "
                      "list");
    }
    add_grouping(column, *key);
  }
  return plan::Extend(plan::Over({input_}, std::move(node)), std::move(after));
}

ExprPtr Grouping::Regroup(const ExprPtr& expr, std::string_view what, Position position,
                          std::string_view complaint) const {
  // With ROLLUP(a, a + 1), a + 1 is computed from a, and so differs from the second key.
  if (!sets_.empty()) {
    ExprPtr from_paths = ReplaceKeys(expr, true);
    if (!plan::Intersect(plan::FreeColumns(from_paths), input_columns_)) return from_paths;
  }
  ExprPtr regrouped = ReplaceKeys(expr);
  plan::ColumnIds loose = plan::FreeColumns(regrouped);
  std::erase_if(loose, [&](int id) { return !input_columns_.contains(id); });
  if (loose.empty()) return regrouped;
  for (const StatementState::Mention& mention : scope_.statement->mentions) {
    if (loose.contains(mention.column) && !IsBefore(mention.position, position)) {
      throw error::At(mention.position, "{} references {} which {}", what, mention.name, complaint);
    }
  }
  throw error::At(position, "{} references a column which {}", what, complaint);
}

std::vector<KeySet> ExpandGroupingItems(const std::vector<GroupingItem>& items,
                                        const KeyAdder& add_key) {
  std::vector<KeySet> sets;
  for (const GroupingItem& item : items) {
    if (item.kind != GroupingItem::kPlain && items.size() > 1) {
      throw error::At(item.position,
                      "The GROUP BY clause only supports ROLLUP, CUBE or GROUPING SETS when there "
                      "are no other grouping elements");
    }
    if (item.kind == GroupingItem::kPlain && item.exprs.empty() && items.size() > 1) {
      throw error::At(item.position,
                      "GROUP BY () is only allowed when there are no other grouping items");
    }
    sets = SetsOf(item, add_key);
  }
  return sets.size() > 1 ? sets : std::vector<KeySet>{};
}

Rows Distinct(const Scope& scope, const Rows& input, Position position) {
  Grouping grouping(scope, input.relation);
  std::vector<plan::Column> columns;
  for (const NamedValue& output : input.names.Outputs()) {
    const size_t key = grouping.AddKey({output.value, position});
    columns.push_back(*grouping.KeyValue(key)->As<plan::Column>());
  }
  return {grouping.Build({}), NamesLike(input.names, columns)};
}

}  // namespace dremlin::sql
