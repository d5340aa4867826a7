// The parts of a function call's analysis that scalar, aggregate and window functions share.
#pragma once

#include "sql/analysis/signatures.h"

namespace dremlin::sql {

std::vector<Argument> AnalyzeArguments(const Scope& scope, const functions::Function& function,
                                       const ast::Call& call);

// Throws if the call has DISTINCT, ORDER BY or another clause that `traits` do not allow.
void CheckModifiers(const ast::Call& call, std::string_view name, bool is_aggregate,
                    const std::function<bool(functions::Trait)>& has);

// What `make` gives for the call. A function that orders its arguments gets their comparison keys.
ExprPtr WithComparisonKeys(const Scope& scope, ResolvedCall call,
                           const std::function<ExprPtr(ResolvedCall)>& make);

// A call of an operator or a function that the plan has an operator for; null for any other.
ExprPtr SpecialForm(const Scope& scope, const ResolvedCall& call, Position position);

// A user's SQL function; absent if there is none with the call's name.
std::optional<Typed> AnalyzeRoutineCall(const Scope& scope, const ast::Call& call,
                                        const ast::Path& name, bool safe);

}  // namespace dremlin::sql
