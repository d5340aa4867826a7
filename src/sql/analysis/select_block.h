// One SELECT after its FROM and WHERE, or a pipe operator that does part of the same work.
//
// Every clause is analyzed once, over the input's columns. Finish then restates the expressions in
// terms of the grouping keys, and stacks the relations in the order in which SQL evaluates them.
#pragma once

#include "sql/analysis/grouping.h"
#include "sql/analysis/select_list.h"
#include "sql/analysis/windows.h"

namespace dremlin::sql {

class SelectBlock {
 public:
  SelectBlock(const Scope& outer, Rows input, const std::vector<ast::NamedWindow>& windows = {});

  // Those that apply must be called in this order.
  void Select(const std::vector<ast::SelectItem>& items);
  // Like Select, where aggregates are not allowed.
  void Extend(const std::vector<ast::SelectItem>& items, std::string_view clause);
  void GroupBy(const std::vector<ast::GroupingItem>& items);
  void GroupByAll();
  // A pipe's AGGREGATE, whose outputs are the keys and then the aggregates.
  void Aggregate(const ast::pipe::Aggregate& aggregate);
  void Having(const ast::Expr& condition);
  void Qualify(const ast::Expr& condition);
  // A pipe's WHERE, which may call window functions.
  void Where(const ast::Expr& condition);
  void Distinct() { distinct_ = true; }
  // Without a select list, a number means a column of the input.
  void OrderBy(const std::vector<ast::OrderItem>& items);

  // The names are those of the select list.
  Rows Finish();

 private:
  struct Item : SelectedValue {
    // What its alias stands for: a column that Finish defines, unless the value is one already.
    ExprPtr reference;
    std::optional<size_t> key;
  };
  struct Clause {
    ExprPtr expr;
    Position position;
  };

  Scope ScopeOf(std::string_view clause, bool with_aliases);
  bool IsInputColumn(const ExprPtr& value);
  Item& AddItem(SelectedValue selected);
  Item* FindGroupedItem(const ast::Expr& expr);
  size_t GroupByItem(Item& item, Position position);
  Grouping& grouping();
  bool IsGrouped() const { return grouping_ || !aggregates_.empty(); }

  void Regroup();
  plan::Definitions PinVolatileItems(RelationPtr& relation, bool after_windows);
  RelationPtr ProjectItems(const RelationPtr& relation);
  RelationPtr DeduplicateItems(const RelationPtr& relation);
  std::optional<Typed> LiteralOf(const Item& item) const;

  const Scope& outer_;
  Rows input_;
  std::optional<plan::ColumnIds> input_columns_;
  Names aliases_;
  std::vector<Item> items_;
  Aggregates aggregates_;
  Windows windows_;
  std::optional<Grouping> grouping_;
  Clause having_;
  Clause qualify_;
  bool distinct_ = false;
  bool keeps_input_ = false;  // Whether the input's columns keep their names beside the items.
  std::vector<plan::SortKey> order_;
  Position order_position_;
};

}  // namespace dremlin::sql
