#include "sql/plan/implication.h"

#include "sql/plan/build.h"

namespace dremlin::sql::plan {

ExprPtr Implied(const ExprPtr& condition, const std::function<bool(const ExprPtr&)>& may_keep) {
  if (may_keep(condition)) return condition;
  if (!condition->Is(Operator::kAnd) && !condition->Is(Operator::kOr)) return Bool(true);
  Exprs operands;
  for (const ExprPtr& operand : condition->operands) operands.push_back(Implied(operand, may_keep));
  return Make(kBool, condition->node, std::move(operands));
}

}  // namespace dremlin::sql::plan
