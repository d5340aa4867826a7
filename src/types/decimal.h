// Exact arithmetic on NUMERIC and BIGNUMERIC. A result that is out of range is nullopt.
#pragma once

#include <concepts>
#include <optional>
#include <string_view>

#include "base/error.h"
#include "types/scalars.h"

namespace dremlin::decimal {

template <typename T>
concept Decimal = std::same_as<T, Numeric> || std::same_as<T, BigNumeric>;

// The number of digits after the point.
template <Decimal T>
inline constexpr int kScale = std::same_as<T, Numeric> ? 9 : 38;
template <Decimal T>
inline constexpr std::string_view kName = std::same_as<T, Numeric> ? "NUMERIC" : "BIGNUMERIC";

// For exponents from 0 to 38.
inline constexpr std::array<Int128, 39> kPowersOfTen = [] {
  std::array<Int128, 39> powers{1};
  for (size_t i = 1; i < powers.size(); ++i) powers[i] = powers[i - 1] * 10;
  return powers;
}();

enum class Rounding { kHalfAwayFromZero, kHalfEven, kTowardZero, kFloor, kCeiling };

constexpr Uint128 Magnitude(Int128 value) {
  return value < 0 ? -static_cast<Uint128>(value) : static_cast<Uint128>(value);
}

constexpr std::optional<Numeric> NumericFromScaled(Int128 scaled) {
  if (scaled >= kPowersOfTen[38] || scaled <= -kPowersOfTen[38]) return std::nullopt;
  return Numeric::FromScaled(scaled);
}

constexpr bool IsNegative(Numeric number) { return number.scaled() < 0; }
constexpr bool IsNegative(const BigNumeric& number) { return number.words[3] >> 63 != 0; }

inline std::optional<Numeric> Add(Numeric a, Numeric b) {
  Int128 sum = 0;
  if (__builtin_add_overflow(a.scaled(), b.scaled(), &sum)) return std::nullopt;
  return NumericFromScaled(sum);
}
inline std::optional<Numeric> Subtract(Numeric a, Numeric b) {
  return Add(a, Numeric::FromScaled(-b.scaled()));
}
std::optional<BigNumeric> Add(const BigNumeric& a, const BigNumeric& b);
std::optional<BigNumeric> Subtract(const BigNumeric& a, const BigNumeric& b);

// These round half away from zero. No divisor may be zero.
template <Decimal T>
std::optional<T> Multiply(T a, T b);
template <Decimal T>
std::optional<T> Divide(T a, T b);
// The whole part of a / b, and what it leaves, which has the sign of a.
template <Decimal T>
std::optional<T> Quotient(T a, T b);
template <Decimal T>
T Remainder(T a, T b);

// Keeps `digits` after the point; a negative count clears digits before it.
template <Decimal T>
std::optional<T> Round(T number, int64_t digits, Rounding rounding = Rounding::kHalfAwayFromZero);

// The value as a NUMERIC(precision, scale) or BIGNUMERIC(precision, scale) holds it.
template <Decimal T>
Checked<T> Fit(T number, int64_t precision, int64_t scale,
               Rounding rounding = Rounding::kHalfAwayFromZero);

// Conversions round half away from zero, or to the nearest FLOAT64.
template <Decimal T>
T FromInt64(int64_t number);
template <Decimal T>
std::optional<T> FromFloat64(double number);
// An integer of any length in big-endian two's complement, over 10^scale, as in Avro and Parquet.
template <Decimal T>
std::optional<T> FromUnscaled(std::string_view big_endian, int scale,
                              Rounding rounding = Rounding::kHalfAwayFromZero);
template <Decimal T>
std::optional<int64_t> ToInt64(T number);
template <Decimal T>
double ToFloat64(T number);
BigNumeric ToBigNumeric(Numeric number);
std::optional<Numeric> ToNumeric(const BigNumeric& number);

}  // namespace dremlin::decimal
