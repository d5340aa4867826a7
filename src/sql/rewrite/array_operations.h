// Relations that are just some of an array's elements, seen as operations on the array.
#pragma once

#include "sql/plan/build.h"
#include "sql/plan/traversal.h"

namespace dremlin::sql {

class Elements {
 public:
  // Absent unless the relation is an UNNEST under Project, Filter, Limit and a Sort by offset, none
  // of which holds a subquery.
  static std::optional<Elements> Of(const plan::Relation& relation, plan::ColumnFactory& columns);

  const plan::ExprPtr& array() const { return array_; }
  void Filter(const plan::ExprPtr& condition);
  // An array with the value for each row, in order; NULL if the original array is.
  plan::ExprPtr Values(const plan::ExprPtr& value) const;

 private:
  Elements(const plan::Unnest& unnest, plan::ColumnFactory& columns);
  plan::ExprPtr Each(plan::ForEach::Kind kind, const plan::ExprPtr& array,
                     const plan::ExprPtr& body) const;
  bool UsesOffset(const plan::ExprPtr& expr) const;

  plan::ColumnFactory* columns_;
  plan::ExprPtr array_;
  plan::Column element_;
  std::optional<plan::Column> offset_;
  plan::Definitions definitions_;  // In terms of the element and the offset.
  plan::Exprs conditions_;
  std::optional<plan::Limit> limit_;
};

}  // namespace dremlin::sql
