// Signatures as errors and the reference page show them.
#pragma once

#include <string>

#include "functions/function.h"

namespace dremlin::functions {

// Whether the analyzer always supplies it.
bool IsHidden(const Parameter& parameter);
bool IsOptional(const Parameter& parameter);

// "+" for "$ADD"; empty if the function is no operator that a user writes.
std::string_view OperatorSymbol(const Function& function);
// The name that a user knows: "COUNT(*)", "EXTRACT", "LIKE", "ABS".
std::string DisplayName(const Function& function);

std::string TypeText(const Parameter& parameter);
// "SUBSTR(STRING, INT64, [INT64])", or "T1 = T1".
std::string SignatureText(const Signature& signature);

}  // namespace dremlin::functions
