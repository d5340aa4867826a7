// An analyzed expression, with what coercion needs to know of how it was written.
#pragma once

#include <string>
#include <vector>

#include "sql/plan/build.h"

namespace dremlin::sql {

using plan::ExprPtr;
using plan::Exprs;
using plan::RelationPtr;

enum class Origin {
  kComputed,
  kLiteral,      // A STRING or FLOAT64 literal, or a STRING parameter.
  kUntyped,      // NULL or ERROR(), which are INT64 unless another type is wanted.
  kConstructor,  // An ARRAY or a STRUCT that names no type. Its parts may still be coerced.
};

struct Typed {
  ExprPtr expr;
  Position position;
  Origin origin = Origin::kComputed;
  std::string number_text;  // Of a FLOAT64 literal, which may hold more digits than its value.
  std::vector<Typed> parts;

  const Type& type() const { return expr->type; }
  bool is_untyped() const { return origin == Origin::kUntyped; }
  bool is_untyped_empty_array() const {
    return origin == Origin::kConstructor && parts.empty() && type().is(kArray);
  }
};

}  // namespace dremlin::sql
