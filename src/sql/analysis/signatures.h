// Chooses the signature of a built-in function that fits a call.
#pragma once

#include <span>

#include "sql/analysis/scope.h"

namespace dremlin::sql {

struct Argument {
  std::string name;
  Typed value;
  // Set for a bare date part, and for INTERVAL n PART, where the value is n.
  std::optional<DatePart> date_part;
  bool is_interval = false;
};

struct ResolvedCall {
  const functions::Signature* signature;
  Exprs operands;  // Coerced, in the signature's order, with defaults and hidden arguments.
  std::vector<functions::Pattern> patterns;  // Of each operand's parameter.
  Type type;
};

// Throws "No matching signature", and whatever the signature's own check does.
ResolvedCall ResolveCall(const Scope& scope, const functions::Function& function,
                         std::span<const Argument> arguments, Position position);

// The value of a parameter that the caller has not written.
ExprPtr ImplicitArgument(const Scope& scope, const functions::Parameter& parameter);

}  // namespace dremlin::sql
