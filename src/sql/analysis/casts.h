// Explicit conversions.
#pragma once

#include "sql/analysis/scope.h"

namespace dremlin::sql {

bool CanCast(const Type& from, const Type& to);
// The cast must exist.
ExprPtr Convert(const Scope& scope, const ExprPtr& value, const Type& to, bool safe = false);
Typed AnalyzeCast(const Scope& scope, const ast::Cast& cast, Position position);

// A STRUCT of what `map` makes of each field and its index; NULL if the value is.
ExprPtr MapFields(const Scope& scope, const ExprPtr& value,
                  const std::function<ExprPtr(const ExprPtr&, size_t)>& map);

}  // namespace dremlin::sql
