// Finds which fields of its nested columns a query uses, since BigQuery reads only those.
#pragma once

#include <set>
#include <unordered_map>
#include <vector>

#include "sql/plan/relation.h"

namespace dremlin::warehouse {

// Leaves are numbered as catalog/column_values.h says.
class UsedLeaves {
 public:
  explicit UsedLeaves(const sql::plan::Query& query);

  // Never none: even to count an array's elements, one of its leaves is read.
  std::vector<size_t> Of(const sql::plan::Column& column) const;

 private:
  // The leaves of a column from `first` on, as many as the value that they make up has.
  struct Place {
    int column;
    size_t first;
  };

  void Walk(const sql::plan::Relation& relation);
  // Where the expression's value comes from, if it is only passed on. All else in it is used.
  std::optional<Place> Trace(const sql::plan::Expr& expression);
  void Alias(const sql::plan::Column& column, std::optional<Place> origin);
  void Use(const sql::plan::Expr& expression);
  void Use(const sql::plan::Column& column) { Use({column.id, 0}, column.type); }
  void Use(Place place, const Type& type);
  void PassUsesToOrigins();

  std::unordered_multimap<int, Place> origins_;
  std::unordered_map<int, const sql::plan::With::Entry*> named_queries_;
  std::set<std::pair<int, size_t>> used_;
};

}  // namespace dremlin::warehouse
