// Puts each named query that is used once in the place of its scan.
#include "sql/plan/traversal.h"
#include "sql/rewrite/passes.h"

namespace dremlin::sql {
namespace {

using namespace plan;

class Inliner {
 public:
  RelationPtr Run(const RelationPtr& relation) {
    Count(relation);
    return has_with_ ? Inline(relation) : relation;
  }

 private:
  struct Definition {
    const With::Entry* entry;
    RelationPtr relation;
  };

  void Count(const ExprPtr& expr) {
    if (const auto* subquery = expr->As<Subquery>()) Count(subquery->relation);
    for (const ExprPtr& operand : expr->operands) Count(operand);
  }

  // From the last input back, so that the uses by an unused query do not count.
  void Count(const RelationPtr& relation) {
    if (const auto* scan = relation->As<NamedQueryScan>()) ++uses_[scan->id];
    ForEachExpr(*relation, [&](const ExprPtr& expr) { Count(expr); });
    const auto* with = relation->As<With>();
    has_with_ |= with != nullptr;
    for (size_t i = relation->inputs.size(); i-- > 0;) {
      const bool is_unused =
          with != nullptr && i < with->entries.size() && uses_[with->entries[i].id] == 0;
      if (!is_unused) Count(relation->inputs[i]);
    }
  }

  RelationPtr InlineWith(const With& with, const std::vector<RelationPtr>& inputs) {
    With kept;
    std::vector<RelationPtr> kept_inputs;
    for (size_t i = 0; i < with.entries.size(); ++i) {
      const With::Entry& entry = with.entries[i];
      if (uses_[entry.id] == 0) continue;
      RelationPtr definition = Inline(inputs[i]);
      // Each one deepens the plan, whose depth the parser's limit no longer bounds.
      if (uses_[entry.id] == 1 && !entry.recursive && ++inlined_ % kLongestChain != 0) {
        definitions_[entry.id] = {&entry, std::move(definition)};
      } else {
        definitions_.erase(entry.id);
        kept.entries.push_back(entry);
        kept_inputs.push_back(std::move(definition));
      }
    }
    kept_inputs.push_back(Inline(inputs.back()));
    return kept.entries.empty() ? kept_inputs[0] : Over(std::move(kept_inputs), std::move(kept));
  }

  RelationPtr Inline(const RelationPtr& relation) {
    if (const auto* with = relation->As<With>()) return InlineWith(*with, relation->inputs);
    const auto* scan = relation->As<NamedQueryScan>();
    if (scan == nullptr || !definitions_.contains(scan->id)) return RewriteParts(relation, parts_);
    const Definition& definition = definitions_[scan->id];
    std::vector<Computed> renamed;
    for (const auto& [column, index] : scan->outputs) {
      renamed.push_back({column, Ref(definition.entry->columns[index])});
    }
    return Extend(definition.relation, std::move(renamed));
  }

  static constexpr size_t kLongestChain = 100;

  std::unordered_map<int, int> uses_;
  std::unordered_map<int, Definition> definitions_;
  size_t inlined_ = 0;
  bool has_with_ = false;
  const PartRewriter parts_{[this](const ExprPtr& part) { return RewriteParts(part, parts_); },
                            [this](const RelationPtr& part) { return Inline(part); }};
};

}  // namespace

RelationPtr InlineNamedQueries(const RelationPtr& relation) { return Inliner().Run(relation); }

}  // namespace dremlin::sql
