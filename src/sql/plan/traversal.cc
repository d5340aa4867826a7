#include "sql/plan/traversal.h"

#include "base/overloaded.h"
#include "sql/plan/build.h"

namespace dremlin::sql::plan {
namespace {

template <typename Keys, typename Use>
void ForEachValue(Keys& keys, const Use& use) {
  for (auto& key : keys) use(key.value);
}

template <typename CallType, typename Use>
void ForEachInCall(CallType& call, const Use& use) {
  for (auto& argument : call.arguments) use(argument);
  if (call.filter) use(call.filter);
  ForEachValue(call.order_by, use);
}

template <typename WindowOutput, typename Use>
void ForEachInWindow(WindowOutput& function, const Use& use) {
  ForEachInCall(function.call, use);
  for (auto& key : function.partition_by) use(key);
  ForEachValue(function.order_by, use);
  if (function.frame && function.frame->start.offset) use(function.frame->start.offset);
  if (function.frame && function.frame->end.offset) use(function.frame->end.offset);
}

// Node may be const.
template <typename Node, typename Use>
void ForEachInNode(Node& node, const Use& use) {
  using Plain = std::remove_const_t<Node>;
  if constexpr (std::is_same_v<Plain, Values>) {
    for (auto& row : node.rows) std::ranges::for_each(row, std::ref(use));
  } else if constexpr (std::is_same_v<Plain, Project>) {
    ForEachValue(node.columns, use);
  } else if constexpr (std::is_same_v<Plain, Filter> || std::is_same_v<Plain, Join>) {
    use(node.condition);
  } else if constexpr (std::is_same_v<Plain, Unnest>) {
    use(node.array);
  } else if constexpr (std::is_same_v<Plain, Aggregate>) {
    ForEachValue(node.keys, use);
    for (auto& aggregate : node.aggregates) ForEachInCall(aggregate.call, use);
  } else if constexpr (std::is_same_v<Plain, Window>) {
    for (auto& function : node.functions) ForEachInWindow(function, use);
  } else if constexpr (std::is_same_v<Plain, Sort>) {
    ForEachValue(node.keys, use);
  }
}

PartRewriter Replacing(const Replacer& replace) {
  return {[&](const ExprPtr& part) { return Replace(part, replace); },
          [&](const RelationPtr& part) { return Replace(part, replace); }};
}

}  // namespace

void ForEachExpr(AggregateCall& call, const std::function<void(ExprPtr&)>& use) {
  ForEachInCall(call, use);
}

void ForEachExpr(Relation& relation, const std::function<void(ExprPtr&)>& use) {
  std::visit([&](auto& node) { ForEachInNode(node, use); }, relation.node);
}

void ForEachExpr(const Relation& relation, const std::function<void(const ExprPtr&)>& use) {
  std::visit([&](const auto& node) { ForEachInNode(node, use); }, relation.node);
}

void Visit(const ExprPtr& expr, const Visitor& visit) {
  visit(*expr);
  for (const ExprPtr& operand : expr->operands) Visit(operand, visit);
  if (const auto* subquery = expr->As<Subquery>()) Visit(subquery->relation, visit);
}

void Visit(const RelationPtr& relation, const Visitor& visit) {
  ForEachExpr(*relation, [&](const ExprPtr& expr) { Visit(expr, visit); });
  for (const RelationPtr& input : relation->inputs) Visit(input, visit);
}

ExprPtr RewriteParts(const ExprPtr& expr, const PartRewriter& rewrite) {
  if (expr->operands.empty() && expr->As<Subquery>() == nullptr) return expr;
  Expr copy = *expr;
  for (ExprPtr& operand : copy.operands) operand = rewrite.expr(operand);
  bool changed = copy.operands != expr->operands;
  if (auto* subquery = std::get_if<Subquery>(&copy.node)) {
    subquery->relation = rewrite.relation(subquery->relation);
    changed |= subquery->relation != expr->As<Subquery>()->relation;
  }
  return changed ? Make(copy.type, std::move(copy.node), std::move(copy.operands)) : expr;
}

RelationPtr RewriteParts(const RelationPtr& relation, const PartRewriter& rewrite) {
  Relation copy = *relation;
  for (RelationPtr& input : copy.inputs) input = rewrite.relation(input);
  bool changed = copy.inputs != relation->inputs;
  ForEachExpr(copy, [&](ExprPtr& expr) {
    const ExprPtr before = std::exchange(expr, rewrite.expr(expr));
    changed |= before != expr;
  });
  return changed ? std::make_shared<const Relation>(std::move(copy)) : relation;
}

ExprPtr Replace(const ExprPtr& expr, const Replacer& replace) {
  if (ExprPtr replacement = replace(expr)) return Retype(replacement, expr->type);
  return RewriteParts(expr, Replacing(replace));
}

RelationPtr Replace(const RelationPtr& relation, const Replacer& replace) {
  return RewriteParts(relation, Replacing(replace));
}

ExprPtr Substitute(const ExprPtr& expr, const Definitions& definitions) {
  if (definitions.empty()) return expr;
  return Replace(expr, [&](const ExprPtr& part) -> ExprPtr {
    const auto* column = part->As<Column>();
    const auto found = column != nullptr ? definitions.find(column->id) : definitions.end();
    return found == definitions.end() ? nullptr : found->second;
  });
}

}  // namespace dremlin::sql::plan
