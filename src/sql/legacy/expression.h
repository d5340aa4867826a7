// The analysis of legacy SQL's expressions.
#pragma once

#include "sql/analysis/aggregates.h"
#include "sql/analysis/row_functions.h"
#include "sql/analysis/windows.h"
#include "sql/legacy/records.h"

namespace dremlin::sql::legacy {

// What all of one text shares: a job's query, or a view's.
struct Source {
  const Scope& scope;
  const Statement& statement;
  std::optional<std::vector<RowFunction>> row_functions;  // Absent until one is called.
  size_t copied_nodes =
      0;  // Of subqueries' repeated values, which are computed where they are used.
};

// What the calls in one SELECT leave for it to compute.
struct Pending {
  explicit Pending(const Scope& scope);

  Aggregates aggregates;
  plan::Column input_order;  // For FIRST and the like.
  std::vector<Leaf> items;   // The SELECT list so far, before grouping, for GROUPING(alias).
  Windows windows;
  Exprs window_inputs;
};

// What is visible and allowed at one place in a SELECT. A cheap value.
struct Place {
  Source& source;
  Records& input;
  std::string_view clause;
  Pending* pending = nullptr;  // Null where neither aggregates nor windows may stand.
  const std::vector<Leaf>* outputs = nullptr;  // Looked at before the input.
  bool sees_only_outputs = false;
  bool in_aggregate = false;
  bool in_window = false;
  bool aggregates_per_record = false;  // Even without WITHIN.
  Chain* made_fields = nullptr;        // Gathers the repeated fields that calls make.

  const Scope& scope() const { return source.scope; }
};

Typed AnalyzeExpr(const Place& place, const Expr& expr);
ExprPtr AnalyzeTest(const Place& place, const Expr& condition);
// The leaf's value. Throws if legacy SQL cannot read its type.
ExprPtr ReadLeaf(const Place& place, const Leaf& leaf, Position position);

// Each of these two is absent if no function of its kind has the call's name.
std::optional<Typed> AnalyzeAggregate(const Place& place, const Call& call, Position position);
std::optional<Typed> AnalyzeWindowed(const Place& place, const Call& call, Position position);

// The value itself, or, for an ARRAY, the element of a new repeated field.
ExprPtr Repeat(const Place& place, std::string_view name, const ExprPtr& value);

}  // namespace dremlin::sql::legacy
