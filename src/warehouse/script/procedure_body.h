// The check of a procedure's body before it is stored.
#pragma once

#include "warehouse/context.h"

namespace dremlin::warehouse::script {

// Checks the syntax and, unless strict_mode is off, the names and types that a dry run reaches.
void CheckProcedureBody(const Context& context, const Routine& procedure);

}  // namespace dremlin::warehouse::script
