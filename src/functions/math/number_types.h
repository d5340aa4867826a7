// The four number types as C++ types, for functions that are written once for several of them.
#pragma once

#include <string>

#include "types/decimal.h"
#include "types/number_text.h"
#include "types/type.h"

namespace dremlin::functions {

template <typename T>
inline constexpr TypeKind kNumberKind = std::same_as<T, int64_t>      ? kInt64
                                        : std::same_as<T, Numeric>    ? kNumeric
                                        : std::same_as<T, BigNumeric> ? kBigNumeric
                                                                      : kFloat64;

template <typename T>
T FromInt64(int64_t number) {
  if constexpr (decimal::Decimal<T>) {
    return decimal::FromInt64<T>(number);
  } else {
    return static_cast<T>(number);
  }
}

// The number as an error message shows it.
template <typename T>
std::string NumberText(const T& number) {
  std::string text;
  AppendText(text, number);
  return text;
}

// `expression` is what could not be computed, such as "1e+308 * 10".
Error Overflow(TypeKind kind, std::string_view expression);

}  // namespace dremlin::functions
