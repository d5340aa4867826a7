// The keys by which rows are grouped, and expressions in terms of those keys.
#pragma once

#include "sql/analysis/aggregates.h"

namespace dremlin::sql {

class Grouping {
 public:
  using KeySet = std::vector<size_t>;

  Grouping(const Scope& scope, RelationPtr input);

  // Returns the key's index, which equal keys share. Throws if its type cannot be grouped.
  size_t AddKey(const Typed& key);
  void SetGroupingSets(std::vector<KeySet> sets) { sets_ = std::move(sets); }
  size_t key_count() const { return keys_.size(); }
  // Whether the expression reads the input other than through the keys so far.
  bool NeedsMoreKeys(const ExprPtr& expr) const;

  // No key may be added after this.
  RelationPtr Build(const Aggregates& aggregates);

  // These two are for expressions over the result of Build.
  ExprPtr KeyValue(size_t index) const { return keys_[index].output; }
  // `what` starts the error for a column that is no key, and `complaint` ends it.
  ExprPtr Regroup(const ExprPtr& expr, std::string_view what, Position position,
                  std::string_view complaint = "is neither grouped nor aggregated") const;

 private:
  struct Key {
    ExprPtr value;
    ExprPtr output;
  };

  std::optional<size_t> FindKey(const ExprPtr& expr) const;
  ExprPtr ReplaceKeys(const ExprPtr& expr, bool only_paths = false) const;

  const Scope& scope_;
  RelationPtr input_;
  plan::ColumnIds input_columns_;
  std::vector<Key> keys_;
  std::vector<KeySet> sets_;
};

// The grouping sets that GROUP BY's items make; empty if they make just the one set of all keys.
// `add_key` is called for each expression, in order, with the item that holds it.
using KeyAdder = std::function<size_t(const ast::Expr&, const ast::GroupingItem&)>;
std::vector<Grouping::KeySet> ExpandGroupingItems(const std::vector<ast::GroupingItem>& items,
                                                  const KeyAdder& add_key);

Rows Distinct(const Scope& scope, const Rows& input, Position position);

}  // namespace dremlin::sql
