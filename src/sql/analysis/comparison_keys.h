// Collated strings and intervals are equal without being identical. Whatever compares, sorts or
// groups them works on a key instead, so that engines and kernels need no such rules.
#pragma once

#include "sql/analysis/scope.h"

namespace dremlin::sql {

bool NeedsKey(const Type& type);

// The value itself if it needs no key.
ExprPtr KeyOf(const Scope& scope, const ExprPtr& value);

// A comparison of two values of one type.
ExprPtr CompareByKey(const Scope& scope, plan::Operator comparison, const ExprPtr& a,
                     const ExprPtr& b);

// `what` is the clause, as in "ORDER BY does not support expressions of type ...".
plan::SortKey SortKeyOf(const Scope& scope, const Typed& value, const ast::OrderItem& order,
                        std::string_view what = "ORDER BY");

}  // namespace dremlin::sql
