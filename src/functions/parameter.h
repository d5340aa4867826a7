// What a signature accepts at one position, or returns.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "types/date_part.h"
#include "types/value.h"

namespace dremlin::functions {

enum Pattern {
  kConcrete,
  kT1,  // All T1 arguments are coerced to their common supertype; likewise T2.
  kT2,
  kArrayOfT1,
  kRangeOfT1,
  kAnyType,        // Each argument keeps its own type.
  kAnyArray,       // Likewise, but it must be an ARRAY.
  kDatePartWord,   // A bare word such as MONTH, passed on as a DatePart.
  kIntervalWords,  // INTERVAL n PART, passed on as two arguments: INT64 and DatePart.
  // The analyzer supplies these. Only the zone can also be written by the caller.
  kZone,           // A STRING that defaults to @@time_zone.
  kSessionZone,    // @@time_zone.
  kStatementTime,  // The TIMESTAMP at which the statement began.
  kSessionUser,    // The caller's address.
};

struct Parameter {
  Parameter(TypeKind kind) : type(kind) {}
  Parameter(Type type) : type(std::move(type)) {}
  Parameter(Pattern pattern) : pattern(pattern) {}

  // May be given as `name => value`, or must be.
  Parameter Named(std::string name) &&;
  Parameter NamedOnly(std::string name) &&;
  // May be left out, and then has this value.
  Parameter Default(Value value) &&;
  // May occur any number of times, also none. Adjacent repeated parameters repeat as a group.
  // Named-only parameters declared after them are passed before them, so that Rest comes last.
  Parameter Repeated() &&;
  // Must be a literal, a query parameter or an expression over those.
  Parameter Constant() &&;
  // A STRING literal out of a fixed set, in any letter case; passed on as spelled here.
  Parameter OneOf(std::string type_name, std::vector<std::string> words) &&;

  Pattern pattern = kConcrete;
  Type type;
  std::string name;
  bool named_only = false;
  bool repeated = false;
  bool constant = false;
  std::optional<Value> default_value;
  std::vector<DatePart> date_parts;
  std::string enum_name;
  std::vector<std::string> enum_words;
};

// Shorthand for declarations, as in Arg(kInt64).Default(Value::Int64(0)).
using Arg = Parameter;

Parameter DatePartOf(std::vector<DatePart> allowed);
Parameter IntervalOf(std::vector<DatePart> allowed);

}  // namespace dremlin::functions
