// Legacy SQL's conversions, in which a value that does not convert becomes NULL.
#pragma once

#include <span>

#include "sql/analysis/signatures.h"

namespace dremlin::sql::legacy {

// "INTEGER", "FLOAT" and so on.
std::string_view TypeName(const Type& type);

// False for the newer types, such as DATE, which are only selected, grouped and cast.
bool IsNative(const Type& type);

// Null if there is no such cast.
ExprPtr Cast(const Scope& scope, const Typed& value, TypeKind to);
bool Coerces(const Typed& value, TypeKind to);

// The type of the values, or else the one to which the others may coerce. For `kToChoose` that is
// never a number beside a STRING.
enum Purpose { kToCompare, kToChoose };
TypeKind CommonType(std::span<const Typed> values, Purpose purpose);
// INTEGER unless one of them needs FLOAT.
TypeKind NumberType(std::span<const Typed> values);

std::vector<Argument> ArgumentsOf(const Exprs& operands, Position position);
// The call of a GoogleSQL function that fits the arguments.
ResolvedCall Resolve(const Scope& scope, std::string_view function,
                     std::span<const Argument> arguments, Position position);
// Its SAFE form.
ExprPtr CallSafely(const Scope& scope, std::string_view function,
                   std::span<const Argument> arguments, Position position);
ExprPtr Text(std::string_view text);

}  // namespace dremlin::sql::legacy
