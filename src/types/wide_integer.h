// Integers wide enough for any step of decimal arithmetic. Boost is slow to compile, so no other
// header includes this one.
#pragma once

#include <boost/multiprecision/cpp_int.hpp>

#include "types/decimal.h"

namespace dremlin::decimal {

using WideInteger = boost::multiprecision::int1024_t;

inline constexpr int kMaxWidePowerOfTen = 160;
const WideInteger& WidePowerOfTen(int64_t exponent);

// The number times 10^kScale, and back.
WideInteger Widen(Numeric number);
WideInteger Widen(const BigNumeric& number);
template <Decimal T>
std::optional<T> Narrow(const WideInteger& scaled);
template <>
std::optional<Numeric> Narrow(const WideInteger& scaled);
template <>
std::optional<BigNumeric> Narrow(const WideInteger& scaled);

// The FLOAT64 nearest to the quotient. The divisor is positive.
double RatioToFloat64(const WideInteger& dividend, const WideInteger& divisor);

// For int64_t, Int128 and WideInteger.
template <typename Integer>
Integer DivideRounding(const Integer& dividend, const Integer& divisor,
                       Rounding rounding = Rounding::kHalfAwayFromZero) {
  Integer quotient = dividend / divisor;
  const Integer remainder = dividend - quotient * divisor;
  if (remainder == 0) return quotient;
  const bool negative = (dividend < 0) != (divisor < 0);
  const Integer below = remainder < 0 ? Integer(-remainder) : remainder;
  const Integer above = (divisor < 0 ? Integer(-divisor) : divisor) - below;
  const bool away = [&] {
    switch (rounding) {
      case Rounding::kHalfAwayFromZero:
        return below >= above;
      case Rounding::kHalfEven:
        return below > above || (below == above && quotient % 2 != 0);
      case Rounding::kFloor:
        return negative;
      case Rounding::kCeiling:
        return !negative;
      default:
        return false;
    }
  }();
  if (away) quotient += negative ? -1 : 1;
  return quotient;
}

}  // namespace dremlin::decimal
