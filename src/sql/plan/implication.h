// Weakens a condition to what it says about some things alone.
#pragma once

#include <functional>

#include "sql/plan/expression.h"

namespace dremlin::sql::plan {

// What follows from the condition in terms of those of its parts that may be kept; at worst TRUE.
ExprPtr Implied(const ExprPtr& condition, const std::function<bool(const ExprPtr&)>& may_keep);

}  // namespace dremlin::sql::plan
