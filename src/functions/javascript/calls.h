// The signatures through which a plan calls its user_function. They take operands of any types,
// and SQL cannot name them.
#pragma once

#include "functions/function.h"

namespace dremlin::functions {

const Signature& JavaScriptCall();

// An aggregate is two steps: this one gathers each group in BYTES, and a scalar finishes those.
// Both take the NOT AGGREGATE argument last, or any NULL if there is none.
const Signature& JavaScriptGather();
const Signature& JavaScriptFinish();

}  // namespace dremlin::functions
