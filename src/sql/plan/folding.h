// Simplifies one node whose operands are already simple.
#pragma once

#include "sql/plan/expression.h"

namespace dremlin::sql::plan {

ExprPtr Fold(Expr expr);

// Runs a call's kernel on constant operands. Throws what the kernel throws.
Value RunKernel(const Expr& call);

}  // namespace dremlin::sql::plan
