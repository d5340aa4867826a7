// Calls of users' JavaScript functions and aggregates in GoogleSQL.
#pragma once

#include "sql/analysis/scope.h"

namespace dremlin::js {
struct Definition;
}  // namespace dremlin::js

namespace dremlin::sql {

// Throws if a JavaScript routine's signature or size is not allowed. Its code is not run.
void CheckJavaScriptRoutine(const Routine& routine);

// The arguments are already coerced; those of an aggregate are as before aggregation.
ExprPtr CallJavaScript(const Scope& scope, const Routine& routine, Exprs arguments);
ExprPtr CallJavaScriptAggregate(const Scope& scope, const Routine& routine, const ast::Call& call,
                                Exprs arguments);

// The statement's function under that key. `define` is called only if there is none yet.
std::shared_ptr<const js::Function> JavaScriptFunction(
    const Scope& scope, const std::string& key, const std::function<js::Definition()>& define);

}  // namespace dremlin::sql
