// The window function calls of one query block.
#pragma once

#include "sql/analysis/scope.h"

namespace dremlin::sql {

class Windows {
 public:
  explicit Windows(const std::vector<ast::NamedWindow>& named);

  // The window with all that it inherits from a named one.
  ast::Window Expand(const ast::Window& window) const;
  // The column of the call's result, which equal calls share.
  ExprPtr Add(const Scope& scope, plan::Window::Output function, const Type& type);
  // True in one row of each partition.
  ExprPtr IsFirstRow(const Scope& scope, Exprs partition_by);
  bool empty() const { return functions_.empty(); }
  plan::ColumnIds Columns() const;

  // Passes each expression of the calls through `adjust` first.
  RelationPtr Build(
      const RelationPtr& input,
      const std::function<void(ExprPtr&)>& adjust = [](ExprPtr&) {}) const;

 private:
  std::vector<ast::NamedWindow> named_;
  std::vector<plan::Window::Output> functions_;
  std::vector<plan::Window::Output> row_numbers_;  // Computed first, for IsFirstRow.
};

Typed AnalyzeWindowCall(const Scope& scope, const functions::Function& function,
                        const ast::Call& call);

plan::Frame AnalyzeFrame(const Scope& scope, const ast::Frame& frame,
                         const std::vector<Type>& order_types);

// The comparison key. Throws for a type that cannot divide rows into partitions.
ExprPtr PartitionKeyOf(const Scope& scope, const Typed& value);

}  // namespace dremlin::sql
