// Walks and rebuilds plans, through subqueries too.
#pragma once

#include <functional>
#include <unordered_map>

#include "sql/plan/relation.h"

namespace dremlin::sql::plan {

// Each expression that a call or a relation's own node holds.
void ForEachExpr(AggregateCall& call, const std::function<void(ExprPtr&)>& use);
void ForEachExpr(Relation& relation, const std::function<void(ExprPtr&)>& use);
void ForEachExpr(const Relation& relation, const std::function<void(const ExprPtr&)>& use);

using Visitor = std::function<void(const Expr&)>;
void Visit(const ExprPtr& expr, const Visitor& visit);
void Visit(const RelationPtr& relation, const Visitor& visit);

// Applies the functions to a node's direct parts, and rebuilds it only if one has changed.
struct PartRewriter {
  std::function<ExprPtr(const ExprPtr&)> expr;
  std::function<RelationPtr(const RelationPtr&)> relation;
};
ExprPtr RewriteParts(const ExprPtr& expr, const PartRewriter& rewrite);
RelationPtr RewriteParts(const RelationPtr& relation, const PartRewriter& rewrite);

// Top down: `replace` gives an expression's replacement, or null to go on into its parts.
using Replacer = std::function<ExprPtr(const ExprPtr&)>;
ExprPtr Replace(const ExprPtr& expr, const Replacer& replace);
RelationPtr Replace(const RelationPtr& relation, const Replacer& replace);

// What column ids stand for.
using Definitions = std::unordered_map<int, ExprPtr>;
ExprPtr Substitute(const ExprPtr& expr, const Definitions& definitions);

}  // namespace dremlin::sql::plan
