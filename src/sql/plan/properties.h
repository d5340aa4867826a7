// Facts about expressions and relations.
#pragma once

#include <functional>
#include <unordered_set>

#include "sql/plan/relation.h"

namespace dremlin::sql::plan {

using ColumnIds = std::unordered_set<int>;

inline bool IsValue(const ExprPtr& expr) { return expr->As<Value>() != nullptr; }
// A constant, a column or a field of one: as cheap to repeat as to name.
bool IsTrivial(const ExprPtr& expr);
// Engines take such a constant and 0.0 for the same expression.
bool IsNegativeZero(const Value& value);
bool IsVolatile(const ExprPtr& expr);
bool HasSubquery(const ExprPtr& expr);
bool CanFail(const ExprPtr& expr);
size_t NodeCount(const ExprPtr& expr);
// Whether it may be written out more than once: it is small, and has no subquery or volatile call.
bool IsRepeatable(const ExprPtr& expr, size_t max_nodes);
// Whether both certainly have the same value in any one row.
bool AreSame(const ExprPtr& a, const ExprPtr& b);
bool AreSame(const AggregateCall& a, const AggregateCall& b);
bool AreSame(const std::vector<SortKey>& a, const std::vector<SortKey>& b);

// The operands of nested ANDs.
std::vector<ExprPtr> Conjuncts(const ExprPtr& condition);

// The columns that it uses and does not define itself.
ColumnIds FreeColumns(const ExprPtr& expr);
ColumnIds FreeColumns(const RelationPtr& relation);
bool Intersect(const ColumnIds& a, const ColumnIds& b);
bool Includes(const ColumnIds& all, const ColumnIds& some);

std::vector<Type> ColumnTypes(const Query& query);

void ForEachOutput(const Relation& relation, const std::function<void(const Column&)>& use);
ColumnIds OutputColumns(const RelationPtr& relation);
bool HasAtMostOneRow(const Relation& relation);

}  // namespace dremlin::sql::plan
