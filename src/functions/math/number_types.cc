#include "functions/math/number_types.h"

namespace dremlin::functions {

Error Overflow(TypeKind kind, std::string_view expression) {
  const std::string_view heading = kind == kInt64        ? "Integer Overflow"
                                   : kind == kNumeric    ? "numeric overflow"
                                   : kind == kBigNumeric ? "BIGNUMERIC overflow"
                                                         : "double overflow";
  return error::InvalidQuery("{}: {}", heading, expression);
}

}  // namespace dremlin::functions
