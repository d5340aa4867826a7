#include "types/decimal.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "types/wide_integer.h"

namespace dremlin::decimal {
namespace {

constexpr int64_t kNumericOne = 1'000'000'000;
constexpr int kFloat64Bits = std::numeric_limits<double>::digits;

constexpr bool FitsInt64(Int128 value) {
  return value > std::numeric_limits<int64_t>::min() &&
         value <= std::numeric_limits<int64_t>::max();
}

// Most NUMERIC values are small, and 64-bit division is several times faster.
Int128 DivideScaled(Int128 dividend, Int128 divisor,
                    Rounding rounding = Rounding::kHalfAwayFromZero) {
  if (FitsInt64(dividend) && FitsInt64(divisor)) {
    return DivideRounding(static_cast<int64_t>(dividend), static_cast<int64_t>(divisor), rounding);
  }
  return DivideRounding(dividend, divisor, rounding);
}

// Rounds product / 10^9. Long division in 64-bit steps compiles to multiplications.
Int128 Rescale(Int128 product) {
  constexpr uint64_t kUnit = kNumericOne;
  const Uint128 magnitude = Magnitude(product) + kUnit / 2;
  const auto high = static_cast<uint64_t>(magnitude >> 64);
  const uint64_t middle = high % kUnit << 32 | static_cast<uint32_t>(magnitude >> 32);
  const uint64_t low = middle % kUnit << 32 | static_cast<uint32_t>(magnitude);
  const Int128 quotient = Int128{high / kUnit} << 64 | middle / kUnit << 32 | low / kUnit;
  return product < 0 ? -quotient : quotient;
}

BigNumeric AddWrapping(const BigNumeric& a, const BigNumeric& b, bool carry) {
  BigNumeric sum;
  Uint128 partial = carry ? 1 : 0;
  for (size_t i = 0; i < sum.words.size(); ++i, partial >>= 64) {
    partial += Uint128{a.words[i]} + b.words[i];
    sum.words[i] = static_cast<uint64_t>(partial);
  }
  return sum;
}

BigNumeric Complement(BigNumeric number) {
  for (uint64_t& word : number.words) word = ~word;
  return number;
}

BigNumeric NegateWrapping(const BigNumeric& number) {
  return AddWrapping(Complement(number), {}, true);
}

std::optional<BigNumeric> AddWithCarry(const BigNumeric& a, const BigNumeric& b, bool carry) {
  const BigNumeric sum = AddWrapping(a, b, carry);
  if (IsNegative(a) == IsNegative(b) && IsNegative(sum) != IsNegative(a)) return std::nullopt;
  return sum;
}

template <Decimal T>
const WideInteger& One() {
  return WidePowerOfTen(kScale<T>);
}

bool HasAtMostDigits(Numeric number, int64_t digits) {
  return digits >= 38 || Magnitude(number.scaled()) < static_cast<Uint128>(kPowersOfTen[digits]);
}
bool HasAtMostDigits(const BigNumeric& number, int64_t digits) {
  return digits >= 77 || abs(Widen(number)) < WidePowerOfTen(digits);
}

}  // namespace

const WideInteger& WidePowerOfTen(int64_t exponent) {
  static const std::vector<WideInteger> powers = [] {
    std::vector<WideInteger> all{1};
    while (all.size() <= kMaxWidePowerOfTen) all.push_back(all.back() * 10);
    return all;
  }();
  return powers[exponent];
}

WideInteger Widen(Numeric number) { return number.scaled(); }

WideInteger Widen(const BigNumeric& number) {
  const BigNumeric magnitude = IsNegative(number) ? NegateWrapping(number) : number;
  WideInteger wide;
  import_bits(wide, magnitude.words.data(), magnitude.words.data() + 4, 64, false);
  return IsNegative(number) ? -wide : wide;
}

template <>
std::optional<Numeric> Narrow(const WideInteger& scaled) {
  if (abs(scaled) >= WidePowerOfTen(38)) return std::nullopt;
  return Numeric::FromScaled(static_cast<Int128>(scaled));
}

template <>
std::optional<BigNumeric> Narrow(const WideInteger& scaled) {
  BigNumeric number;
  if (scaled.backend().size() > number.words.size()) return std::nullopt;
  std::copy_n(scaled.backend().limbs(), scaled.backend().size(), number.words.begin());
  if (scaled < 0) number = NegateWrapping(number);
  if (IsNegative(number) != (scaled < 0)) return std::nullopt;
  return number;
}

double RatioToFloat64(const WideInteger& dividend, const WideInteger& divisor) {
  if (dividend == 0) return 0;
  // A quotient of 62 or 63 bits, made odd if it is inexact, rounds as the exact one does.
  WideInteger top = abs(dividend);
  WideInteger bottom = divisor;
  const int shift = 62 - static_cast<int>(msb(top)) + static_cast<int>(msb(bottom));
  (shift >= 0 ? top : bottom) <<= std::abs(shift);
  WideInteger quotient;
  WideInteger remainder;
  divide_qr(top, bottom, quotient, remainder);
  const uint64_t bits = static_cast<uint64_t>(quotient) | (remainder != 0 ? 1 : 0);
  return dividend.sign() * std::ldexp(static_cast<double>(bits), -shift);
}

std::optional<BigNumeric> Add(const BigNumeric& a, const BigNumeric& b) {
  return AddWithCarry(a, b, false);
}

std::optional<BigNumeric> Subtract(const BigNumeric& a, const BigNumeric& b) {
  return AddWithCarry(a, Complement(b), true);
}

template <Decimal T>
std::optional<T> Multiply(T a, T b) {
  if constexpr (std::same_as<T, Numeric>) {
    Int128 product = 0;
    if (FitsInt64(a.scaled()) && FitsInt64(b.scaled())) {
      product = Int128{static_cast<int64_t>(a.scaled())} * static_cast<int64_t>(b.scaled());
      return Numeric::FromScaled(Rescale(product));
    }
    if (!__builtin_mul_overflow(a.scaled(), b.scaled(), &product)) {
      return Numeric::FromScaled(Rescale(product));
    }
  }
  return Narrow<T>(DivideRounding(Widen(a) * Widen(b), One<T>()));
}

template <Decimal T>
std::optional<T> Divide(T a, T b) {
  if constexpr (std::same_as<T, Numeric>) {
    if (HasAtMostDigits(a, 29)) {
      return Numeric::FromScaled(DivideScaled(a.scaled() * kNumericOne, b.scaled()));
    }
  }
  return Narrow<T>(DivideRounding(Widen(a) * One<T>(), Widen(b)));
}

template <Decimal T>
std::optional<T> Quotient(T a, T b) {
  return Narrow<T>(Widen(a) / Widen(b) * One<T>());
}

template <Decimal T>
T Remainder(T a, T b) {
  if constexpr (std::same_as<T, Numeric>) {
    return Numeric::FromScaled(a.scaled() % b.scaled());
  } else {
    return *Narrow<T>(Widen(a) % Widen(b));
  }
}

template <Decimal T>
std::optional<T> Round(T number, int64_t digits, Rounding rounding) {
  if (digits >= kScale<T>) return number;
  const int64_t dropped = kScale<T> - std::max<int64_t>(digits, -40);
  if constexpr (std::same_as<T, Numeric>) {
    if (dropped <= 38) {
      const Int128 unit = kPowersOfTen[dropped];
      return NumericFromScaled(DivideScaled(number.scaled(), unit, rounding) * unit);
    }
  }
  const WideInteger& unit = WidePowerOfTen(dropped);
  return Narrow<T>(DivideRounding(Widen(number), unit, rounding) * unit);
}

template <Decimal T>
Checked<T> Fit(T number, int64_t precision, int64_t scale, Rounding rounding) {
  const std::optional<T> rounded = Round(number, scale, rounding);
  if (rounded && HasAtMostDigits(*rounded, precision - scale + kScale<T>)) return *rounded;
  std::string largest = precision > scale ? std::string(precision - scale, '9') : "0";
  if (scale > 0) largest += '.' + std::string(scale, '9');
  return error::InvalidQuery(
      "{0}({1}, {2}) has precision {1} and scale {2} but got a value that is not in range of "
      "[-{3}, {3}]",
      kName<T>, precision, scale, largest);
}

template <Decimal T>
T FromInt64(int64_t number) {
  if constexpr (std::same_as<T, Numeric>) {
    return Numeric::FromScaled(Int128{number} * kNumericOne);
  } else {
    return *Narrow<T>(One<T>() * number);
  }
}

template <Decimal T>
std::optional<T> FromFloat64(double number) {
  if (!(std::abs(number) < 1e40)) return std::nullopt;
  int exponent = 0;
  const auto mantissa =
      static_cast<int64_t>(std::ldexp(std::frexp(number, &exponent), kFloat64Bits));
  const int shift = kFloat64Bits - exponent;
  if (shift > 200) return T{};
  if constexpr (std::same_as<T, Numeric>) {
    if (shift > 0 && shift < 120) {
      const Int128 scaled =
          (Magnitude(mantissa) * kNumericOne + (Uint128{1} << (shift - 1))) >> shift;
      return Numeric::FromScaled(mantissa < 0 ? -scaled : scaled);
    }
  }
  const WideInteger power = WideInteger(1) << std::abs(shift);
  const WideInteger scaled = One<T>() * mantissa;
  return Narrow<T>(shift > 0 ? DivideRounding(scaled, power) : scaled * power);
}

template <Decimal T>
std::optional<T> FromUnscaled(std::string_view big_endian, int scale, Rounding rounding) {
  const bool negative = !big_endian.empty() && static_cast<uint8_t>(big_endian[0]) >= 0x80;
  const char padding = negative ? '\xFF' : '\0';
  while (big_endian.starts_with(padding)) big_endian.remove_prefix(1);
  const int excess = scale - kScale<T>;
  if (big_endian.size() > 60 || excess < -kMaxWidePowerOfTen) return std::nullopt;
  WideInteger unscaled = negative ? -1 : 0;
  for (const char byte : big_endian) unscaled = unscaled * 256 + static_cast<uint8_t>(byte);
  if (excess <= 0) return Narrow<T>(unscaled * WidePowerOfTen(-excess));
  return Narrow<T>(
      DivideRounding(unscaled, WidePowerOfTen(std::min(excess, kMaxWidePowerOfTen)), rounding));
}

template <Decimal T>
std::optional<int64_t> ToInt64(T number) {
  const auto whole = [&] {
    if constexpr (std::same_as<T, Numeric>) {
      return DivideScaled(number.scaled(), kNumericOne);
    } else {
      return DivideRounding(Widen(number), One<T>());
    }
  }();
  if (whole < std::numeric_limits<int64_t>::min() || whole > std::numeric_limits<int64_t>::max()) {
    return std::nullopt;
  }
  return static_cast<int64_t>(whole);
}

template <Decimal T>
double ToFloat64(T number) {
  if constexpr (std::same_as<T, Numeric>) {
    if (Magnitude(number.scaled()) >> kFloat64Bits == 0) {
      return static_cast<double>(static_cast<int64_t>(number.scaled())) / kNumericOne;
    }
  }
  return RatioToFloat64(Widen(number), One<T>());
}

BigNumeric ToBigNumeric(Numeric number) {
  return *Narrow<BigNumeric>(Widen(number) * WidePowerOfTen(kScale<BigNumeric> - kScale<Numeric>));
}

std::optional<Numeric> ToNumeric(const BigNumeric& number) {
  return Narrow<Numeric>(
      DivideRounding(Widen(number), WidePowerOfTen(kScale<BigNumeric> - kScale<Numeric>)));
}

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define INSTANTIATE_FOR(T)                                                 \
  template std::optional<T> Multiply(T, T);                                \
  template std::optional<T> Divide(T, T);                                  \
  template std::optional<T> Quotient(T, T);                                \
  template T Remainder(T, T);                                              \
  template std::optional<T> Round(T, int64_t, Rounding);                   \
  template Checked<T> Fit(T, int64_t, int64_t, Rounding);                  \
  template T FromInt64(int64_t);                                           \
  template std::optional<T> FromFloat64(double);                           \
  template std::optional<T> FromUnscaled(std::string_view, int, Rounding); \
  template std::optional<int64_t> ToInt64(T);                              \
  template double ToFloat64(T)
// NOLINTEND(bugprone-macro-parentheses)
INSTANTIATE_FOR(Numeric);
INSTANTIATE_FOR(BigNumeric);

}  // namespace dremlin::decimal
