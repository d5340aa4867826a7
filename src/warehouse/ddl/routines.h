// The checks that a routine must pass before it is stored, whether SQL or REST defines it.
#pragma once

#include "warehouse/context.h"

namespace dremlin::warehouse::ddl {

// Checks the arguments and the body. Positions in errors count from the start of the body.
void CheckRoutine(const Context& context, const Routine& routine);

}  // namespace dremlin::warehouse::ddl
