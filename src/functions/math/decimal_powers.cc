#include "functions/math/decimal_powers.h"

#include <cmath>

#include "functions/math/number_types.h"
#include "types/wide_integer.h"

namespace dremlin::functions {
namespace {

using decimal::Decimal;
using decimal::Narrow;
using decimal::WideInteger;
using decimal::Widen;

template <Decimal T>
const WideInteger& ScaledOne() {
  return decimal::WidePowerOfTen(decimal::kScale<T>);
}

// Real numbers as integers over 2^kBits. That is enough bits for every digit of a T, even after
// POW has multiplied a logarithm's error by its largest useful exponent.
template <Decimal T>
class FixedPoint {
 public:
  static constexpr int kBits = std::same_as<T, Numeric> ? 224 : 448;

  static WideInteger From(T number) { return Shifted(Widen(number), kBits) / ScaledOne<T>(); }

  // The decimal nearest to value * 2^exponent. An exact half, as in POW(0.5, 10), may have been
  // computed a little short, so the value first grows by more than its error.
  static std::optional<T> ToDecimal(const WideInteger& value, int exponent = 0) {
    constexpr int kErrorBits = 32;
    const WideInteger scaled = (value + Shifted(value, kErrorBits - kBits)) * ScaledOne<T>();
    return Narrow<T>(Shifted(Shifted(scaled, exponent + 1 - kBits) + value.sign(), -1));
  }

  static std::optional<T> Exp(const WideInteger& x) {
    constexpr int kBeyondAnyDecimal = 100;
    if (abs(x) > One() * kBeyondAnyDecimal) return x < 0 ? std::optional(T{}) : std::nullopt;
    const int doublings = static_cast<int>(x / Ln2());
    return ToDecimal(ExpOfSmall(x - Ln2() * doublings), doublings);
  }

  // `scaled` is a positive decimal, widened.
  static WideInteger Ln(const WideInteger& scaled) {
    const int doublings = static_cast<int>(msb(scaled)) - static_cast<int>(msb(ScaledOne<T>()));
    return LnNearOne(Shifted(scaled, kBits - doublings) / ScaledOne<T>()) + Ln2() * doublings;
  }

  static WideInteger Divide(const WideInteger& a, const WideInteger& b) {
    return Shifted(a, kBits) / b;
  }

 private:
  static WideInteger One() { return WideInteger(1) << kBits; }

  // Rounds toward zero, so that a series' terms reach it.
  static WideInteger Shifted(const WideInteger& value, int left) {
    const WideInteger magnitude = left >= 0 ? abs(value) << left : abs(value) >> -left;
    return value < 0 ? -magnitude : magnitude;
  }

  static WideInteger Multiply(const WideInteger& a, const WideInteger& b) {
    return Shifted(a * b, -kBits);
  }

  static const WideInteger& Ln2() {
    static const WideInteger ln2 = LnNearOne(One() * 2);
    return ln2;
  }

  // Sums Taylor's series for a small fraction of x, and squares the sum back up.
  static WideInteger ExpOfSmall(const WideInteger& x) {
    constexpr int kHalvings = 8;
    const WideInteger fraction = Shifted(x, -kHalvings);
    WideInteger sum = One();
    WideInteger term = fraction;
    for (int n = 2; term != 0; term = Multiply(term, fraction) / n++) sum += term;
    for (int i = 0; i < kHalvings; ++i) sum = Multiply(sum, sum);
    return sum;
  }

  // Corrects FLOAT64's answer by the series for the logarithm of what that leaves.
  static WideInteger LnNearOne(const WideInteger& x) {
    constexpr int kGuessBits = 60;
    const auto leading = static_cast<double>(static_cast<int64_t>(x >> (kBits - kGuessBits)));
    const double guess = std::ldexp(std::log(std::ldexp(leading, -kGuessBits)), kGuessBits);
    WideInteger sum = Shifted(static_cast<int64_t>(guess), kBits - kGuessBits);
    const WideInteger rest = Multiply(x, ExpOfSmall(-sum)) - One();
    WideInteger power = rest;
    for (int n = 1; power != 0; power = -Multiply(power, rest)) sum += power / n++;
    return sum;
  }
};

template <Decimal T, typename... Arguments>
std::string CallText(std::string_view name, const T& first, const Arguments&... more) {
  return fmt::format("{}({})", name, (NumberText(first) + ... + (", " + NumberText(more))));
}

template <Decimal T, typename... Arguments>
Checked<T> OrOverflow(const std::optional<T>& result, std::string_view name,
                      const Arguments&... arguments) {
  if (result) return *result;
  return Overflow(kNumberKind<T>, CallText(name, arguments...));
}

template <Decimal T>
std::optional<T> PowOfPositive(const WideInteger& base, const WideInteger& exponent) {
  if (exponent == ScaledOne<T>() * 2) {
    return Narrow<T>(decimal::DivideRounding(base * base, ScaledOne<T>()));
  }
  return FixedPoint<T>::Exp(FixedPoint<T>::Ln(base) * exponent / ScaledOne<T>());
}

}  // namespace

template <Decimal T>
Checked<T> DecimalPowers<T>::Sqrt(T x) {
  if (x < T{}) {
    return error::InvalidQuery("SQRT is undefined for negative value: {}", CallText("SQRT", x));
  }
  WideInteger remainder;
  const WideInteger root = sqrt(Widen(x) * ScaledOne<T>(), remainder);
  return *Narrow<T>(remainder > root ? root + 1 : root);
}

template <Decimal T>
Checked<T> DecimalPowers<T>::Exp(T x) {
  return OrOverflow(FixedPoint<T>::Exp(FixedPoint<T>::From(x)), "EXP", x);
}

template <Decimal T>
Checked<T> DecimalPowers<T>::Pow(T x, T y) {
  const WideInteger base = Widen(x);
  const WideInteger exponent = Widen(y);
  if (exponent == 0) return decimal::FromInt64<T>(1);
  if (exponent == ScaledOne<T>()) return x;
  if (base == 0 && exponent > 0) return T{};
  if (base == 0) return error::InvalidQuery("division by zero: {}", CallText("POW", x, y));
  if (base < 0 && exponent % ScaledOne<T>() != 0) {
    return error::InvalidQuery("Negative {} value cannot be raised to a fractional power: {}",
                               decimal::kName<T>, CallText("POW", x, y));
  }
  std::optional<T> result = PowOfPositive<T>(abs(base), exponent);
  if (result && base < 0 && exponent / ScaledOne<T>() % 2 != 0) {
    result = decimal::Subtract(T{}, *result);
  }
  return OrOverflow(result, "POW", x, y);
}

template <Decimal T>
Checked<T> DecimalPowers<T>::Ln(T x) {
  if (x <= T{}) {
    return error::InvalidQuery("LN is undefined for zero or negative value: {}", CallText("LN", x));
  }
  return *FixedPoint<T>::ToDecimal(FixedPoint<T>::Ln(Widen(x)));
}

template <Decimal T>
Checked<T> DecimalPowers<T>::Log(T x, T base) {
  if (x <= T{} || base <= T{} || base == decimal::FromInt64<T>(1)) {
    return error::InvalidQuery(
        "LOG is undefined for zero or negative value, or when base equals 1: {}",
        CallText("LOG", x, base));
  }
  using Real = FixedPoint<T>;
  return OrOverflow(Real::ToDecimal(Real::Divide(Real::Ln(Widen(x)), Real::Ln(Widen(base)))), "LOG",
                    x, base);
}

template <Decimal T>
Checked<T> DecimalPowers<T>::Log10(T x) {
  if (x <= T{}) {
    return error::InvalidQuery("LOG10 is undefined for zero or negative value: {}",
                               CallText("LOG10", x));
  }
  return Log(x, decimal::FromInt64<T>(10));
}

template struct DecimalPowers<Numeric>;
template struct DecimalPowers<BigNumeric>;

}  // namespace dremlin::functions
