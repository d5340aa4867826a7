#include "sql/analysis/comparison_keys.h"

#include "sql/analysis/casts.h"

namespace dremlin::sql {

bool NeedsKey(const Type& type) { return type.HasCollation() || type.Contains(kInterval); }

ExprPtr KeyOf(const Scope& scope, const ExprPtr& value) {
  const Type& type = value->type;
  if (!NeedsKey(type)) return value;
  if (type.is(kStruct)) {
    return MapFields(scope, value, [&](const ExprPtr& part, size_t) { return KeyOf(scope, part); });
  }
  if (type.is(kArray)) {
    return plan::Transform(scope.columns(), value,
                           [&](const ExprPtr& element) { return KeyOf(scope, element); });
  }
  return plan::Builtin(type.is(kString) ? "$COLLATION_KEY" : "$INTERVAL_KEY", {value});
}

ExprPtr CompareByKey(const Scope& scope, plan::Operator comparison, const ExprPtr& a,
                     const ExprPtr& b) {
  return plan::Compare(comparison, KeyOf(scope, a), KeyOf(scope, b));
}

plan::SortKey SortKeyOf(const Scope& scope, const Typed& value, const ast::OrderItem& order,
                        std::string_view what) {
  if (!value.type().SupportsOrdering()) {
    throw error::At(value.position, "{} does not support expressions of type {}", what,
                    value.type());
  }
  return {KeyOf(scope, value.expr), order.descending,
          order.nulls_first.value_or(!order.descending)};
}

}  // namespace dremlin::sql
