// The queries of one WITH clause, or the tables that are passed to a table function.
#pragma once

#include <deque>

#include "sql/analysis/query.h"

namespace dremlin::sql {

class NamedQueries {
 public:
  // Analyzes the clause, which must outlive this.
  explicit NamedQueries(const Scope& outer, const ast::With& with = {});
  NamedQueries(const NamedQueries&) = delete;
  NamedQueries& operator=(const NamedQueries&) = delete;

  // The outer scope, with these names visible.
  const Scope& scope() const { return scope_; }
  void Add(std::string name, const Rows& rows);
  // A fresh scan of the query with that name, here or further out.
  std::optional<Rows> Scan(const ast::Identifier& name);
  Rows Enclose(Rows body) const;

 private:
  enum class State { kPending, kAnalyzing, kInRecursiveTerm, kDone };
  struct Entry {
    std::string name;
    const ast::Query* query = nullptr;
    State state = State::kPending;
    plan::With::Entry definition;
    Names shape;
    RelationPtr relation;
    std::optional<plan::Column> iteration;  // Of the scan in its own recursive term.
  };

  Entry& Declare(std::string name);
  void Define(Entry& entry, const Rows& rows);
  void Analyze(Entry& entry);
  Rows AnalyzeUnion(Entry& entry, const ast::SetOperation& operation);
  Rows Recurse(Entry& entry, const ast::SetOperator& op, Rows base, SetInput step);

  Scope scope_;
  NamedQueries* outer_;
  bool recursive_;
  std::deque<Entry> entries_;
  std::vector<const Entry*> defined_;  // Each after those that it uses.
  const Entry* current_ = nullptr;
  int depth_ = 0;
};

}  // namespace dremlin::sql
