#include <cmath>

#include "functions/time/conversions.h"
#include "functions/time/declarations.h"
#include "functions/time/periods.h"

namespace dremlin::functions::times {
namespace {

constexpr int kDaysPerMonth = 30;

Checked<Interval> IntervalOfUnits(int64_t count, DatePart unit) {
  return MakeInterval(count, unit);
}

Checked<Interval> IntervalOfParts(int64_t year, int64_t month, int64_t day, int64_t hour,
                                  int64_t minute, int64_t second) {
  return MakeInterval(Int128{year} * 12 + month, day,
                      ((Int128{hour} * 60 + minute) * 60 + second) * kMicrosPerSecond);
}

Checked<Interval> Add(Interval a, Interval b) {
  return MakeInterval(a.months + b.months, a.days + b.days, a.micros + b.micros);
}

Checked<Interval> Subtract(Interval a, Interval b) { return Add(a, NegateInterval(b)); }

Checked<Interval> Multiply(Interval interval, int64_t factor) {
  const Int128 wide = factor;
  return MakeInterval(interval.months * wide, interval.days * wide, interval.micros * wide);
}

// A fraction of a month goes to the days, and one of a day to the time.
Checked<Interval> Scale(Interval interval, double factor) {
  const double months = interval.months * factor;
  const double days = interval.days * factor + std::fmod(months, 1) * kDaysPerMonth;
  const long double micros =
      static_cast<long double>(interval.micros) * factor + std::fmod(days, 1) * kMicrosPerDay;
  constexpr double kFarOutOfRange = 1e30;
  if (!(std::abs(months) + std::abs(days) + std::abs(micros) < kFarOutOfRange)) {
    return error::InvalidQuery("Interval overflow: {} * {}", TextOf(interval), factor);
  }
  return MakeInterval(static_cast<Int128>(months), static_cast<Int128>(days),
                      static_cast<Int128>(std::round(micros)));
}

template <auto kMultiply, typename Factor>
Checked<Interval> FactorFirst(Factor factor, Interval interval) {
  return kMultiply(interval, factor);
}

// What is left of the months goes to the days, and what is left of those to the time.
Checked<Interval> Divide(Interval interval, int64_t divisor) {
  if (divisor == 0) return error::InvalidQuery("division by zero: {} / 0", TextOf(interval));
  const int64_t days = interval.days + interval.months % divisor * kDaysPerMonth;
  const int64_t micros = interval.micros + days % divisor * kMicrosPerDay;
  return MakeInterval(interval.months / divisor, days / divisor, micros / divisor);
}

// The two have the same sign, whatever those of the fields that they came from.
struct Carry {
  Carry(Int128 total, int64_t size) : whole(total / size), rest(total % size) {}
  Int128 whole;
  Int128 rest;
};

Checked<Interval> JustifyHours(Interval interval) {
  const Carry days(interval.days * kMicrosPerDay + interval.micros, kMicrosPerDay);
  return MakeInterval(interval.months, days.whole, days.rest);
}

Checked<Interval> JustifyDays(Interval interval) {
  const Carry months(interval.months * kDaysPerMonth + interval.days, kDaysPerMonth);
  return MakeInterval(months.whole, months.rest, interval.micros);
}

Checked<Interval> JustifyInterval(Interval interval) {
  const Carry days(interval.TotalMicros(), kMicrosPerDay);
  const Carry months(days.whole, kDaysPerMonth);
  return MakeInterval(months.whole, months.rest, days.rest);
}

void DeclareIntervalOperators(Library& library) {
  library.Operator("$INTERVAL")
      .Signature(kInterval, {kInt64, DatePartOf(UnitsOf(kInterval))})
      .Kernel<IntervalOfUnits>();
  library.Operator("$ADD").Signature(kInterval, {kInterval, kInterval}).Kernel<Add>();
  library.Operator("$SUBTRACT").Signature(kInterval, {kInterval, kInterval}).Kernel<Subtract>();
  library.Operator("$NEGATE").Signature(kInterval, {kInterval}).Kernel<NegateInterval>();
  library.Operator("$MULTIPLY")
      .Signature(kInterval, {kInterval, kInt64})
      .Kernel<Multiply>()
      .Signature(kInterval, {kInt64, kInterval})
      .Kernel<FactorFirst<Multiply, int64_t>>()
      .Signature(kInterval, {kInterval, kFloat64})
      .Kernel<Scale>()
      .Signature(kInterval, {kFloat64, kInterval})
      .Kernel<FactorFirst<Scale, double>>();
  library.Operator("$DIVIDE").Signature(kInterval, {kInterval, kInt64}).Kernel<Divide>();
}

}  // namespace

void DeclareIntervals(Library& library) {
  DeclareIntervalOperators(library);
  std::vector<Parameter> parts;
  for (const char* name : {"year", "month", "day", "hour", "minute", "second"}) {
    parts.push_back(Arg(kInt64).Named(name).Default(Value::Int64(0)));
  }
  library
      .Scalar("MAKE_INTERVAL",
              "An interval of so many years, months, days, hours, minutes and seconds.")
      .Signature(kInterval, parts)
      .Kernel<IntervalOfParts>();
  library.Scalar("JUSTIFY_HOURS", "The interval with each 24 hours turned into a day.")
      .Signature(kInterval, {kInterval})
      .Kernel<JustifyHours>();
  library.Scalar("JUSTIFY_DAYS", "The interval with each 30 days turned into a month.")
      .Signature(kInterval, {kInterval})
      .Kernel<JustifyDays>();
  library
      .Scalar("JUSTIFY_INTERVAL", "The interval with hours turned into days, and days into months.")
      .Signature(kInterval, {kInterval})
      .Kernel<JustifyInterval>();
}

}  // namespace dremlin::functions::times
