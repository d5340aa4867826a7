#include "functions/aggregate/total.h"

#include "functions/math/number_types.h"
#include "types/interval.h"
#include "types/wide_integer.h"

namespace dremlin::functions {
namespace {

using decimal::WideInteger;

// The total without its spare word, if that holds only the sign.
template <typename T, size_t kWords>
std::optional<T> WithoutSpareWord(const std::array<uint64_t, kWords>& words) {
  if (static_cast<int64_t>(words[kWords - 1]) != static_cast<int64_t>(words[kWords - 2]) >> 63) {
    return std::nullopt;
  }
  std::array<uint64_t, kWords - 1> low{};
  std::copy_n(words.begin(), low.size(), low.begin());
  return std::bit_cast<T>(low);
}

template <size_t kWords>
WideInteger ToWideInteger(const std::array<uint64_t, kWords>& words) {
  WideInteger wide = static_cast<int64_t>(words.back());
  for (size_t i = kWords - 1; i-- > 0;) wide = wide * (Uint128{1} << 64) + words[i];
  return wide;
}

}  // namespace

template <typename T>
T Total<T>::Sum() const {
  std::optional<T> sum = WithoutSpareWord<T>(total_.words());
  if constexpr (std::same_as<T, Numeric>) {
    if (sum) sum = decimal::NumericFromScaled(sum->scaled());
  }
  if (!sum) throw Overflow(kNumberKind<T>, "SUM");
  return *sum;
}

template <typename T>
T Total<T>::Mean(int64_t count) const
  requires decimal::Decimal<T>
{
  return *decimal::Narrow<T>(
      decimal::DivideRounding(ToWideInteger(total_.words()), WideInteger(count)));
}

template class Total<int64_t>;
template class Total<Numeric>;
template class Total<BigNumeric>;

double Total<double>::Sum() const {
  const double sum = Mean(1);
  if (std::isinf(sum) && std::isfinite(huge_)) throw Overflow(kFloat64, "SUM");
  return sum;
}

double Total<double>::Mean(int64_t count) const {
  const auto divisor = static_cast<double>(count);
  if (huge_ == 0) return ordinary_ / divisor;
  return (huge_ + ordinary_ / kHugeUnit) / divisor * kHugeUnit;
}

Interval Total<Interval>::Sum() const { return Mean(1); }

// What a field cannot share out evenly passes to the next: a month as 30 days, a day as 24 hours.
Interval Total<Interval>::Mean(int64_t count) const {
  const Int128 days = days_ + Int128{months_ % count} * 30;
  const Int128 micros = std::bit_cast<Int128>(micros_.words()) + days % count * kMicrosPerDay;
  return MakeInterval(months_ / count, days / count, micros / count).OrThrow();
}

}  // namespace dremlin::functions
