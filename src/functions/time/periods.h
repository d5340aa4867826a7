// Moves dates and times through the calendar, and finds where its periods begin.
#pragma once

#include <optional>

#include "types/calendar.h"
#include "types/interval.h"

namespace dremlin::functions::times {

constexpr bool IsWeek(DatePart part) {
  return part >= DatePart::kWeek && part <= DatePart::kIsoWeek;
}

constexpr int FirstWeekday(DatePart week) {
  if (week == DatePart::kIsoWeek) return kMonday;
  return static_cast<int>(week) - static_cast<int>(DatePart::kWeek);
}

// Months since the start of year 0.
constexpr int MonthNumber(CivilDate civil) { return civil.year * 12 + civil.month - 1; }

// The start of the period that holds the date. It may lie before the first DATE.
constexpr Date StartOfPeriod(Date date, DatePart period) {
  if (period == DatePart::kDay) return date;
  if (IsWeek(period)) return StartOfWeek(date, FirstWeekday(period));
  if (period == DatePart::kIsoYear) return StartOfIsoYear(IsoYear(date));
  const CivilDate civil = ToCivil(date);
  if (period == DatePart::kMonth) return {date.days - civil.day + 1};
  const int month = period == DatePart::kYear ? 1 : civil.month - (civil.month - 1) % 3;
  return FromCivil(CivilDate{civil.year, month, 1});
}

// How many whole parts, from MICROSECOND to DAY, lie in `micros`, rounded down. Each case divides
// by a constant, which is several times as fast as dividing by MicrosIn(part).
constexpr int64_t WholeParts(int64_t micros, DatePart part) {
  switch (part) {
    case DatePart::kMicrosecond:
      return micros;
    case DatePart::kMillisecond:
      return FloorDivide(micros, 1000);
    case DatePart::kSecond:
      return FloorDivide(micros, kMicrosPerSecond);
    case DatePart::kMinute:
      return FloorDivide(micros, kMicrosPerMinute);
    case DatePart::kHour:
      return FloorDivide(micros, kMicrosPerHour);
    default:
      return FloorDivide(micros, kMicrosPerDay);
  }
}

// Each function below gives nullopt for a result that is out of range.

constexpr std::optional<Date> DateFromDays(Int128 days) {
  if (days < kMinDate.days || days > kMaxDate.days) return std::nullopt;
  return Date{static_cast<int32_t>(days)};
}

// T is Datetime or Timestamp.
template <typename T>
constexpr std::optional<T> FromMicros(Int128 micros) {
  if (micros < kMinMicros || micros > kMaxMicros) return std::nullopt;
  return T{static_cast<int64_t>(micros)};
}

// A day that the new month lacks becomes its last.
constexpr std::optional<Date> AddMonths(Date date, Int128 months) {
  const CivilDate civil = ToCivil(date);
  const Int128 number = MonthNumber(civil) + months;
  if (number < MonthNumber({1, 1}) || number > MonthNumber({9999, 12})) return std::nullopt;
  const int year = static_cast<int>(number) / 12;
  const int month = static_cast<int>(number) % 12 + 1;
  return FromCivil(CivilDate{year, month, std::min(civil.day, DaysInMonth(year, month))});
}

constexpr std::optional<Date> AddUnits(Date date, Int128 count, DatePart unit) {
  if (MonthsIn(unit) != 0) return AddMonths(date, count * MonthsIn(unit));
  return DateFromDays(date.days + (unit == DatePart::kWeek ? count * 7 : count));
}

constexpr std::optional<Datetime> AddUnits(Datetime datetime, Int128 count, DatePart unit) {
  if (unit <= DatePart::kDay) return FromMicros<Datetime>(datetime.micros + count * MicrosIn(unit));
  const auto date = AddUnits(DateOf(datetime), count, unit);
  if (!date) return std::nullopt;
  return DatetimeOf(*date, TimeOf(datetime));
}

constexpr std::optional<Timestamp> AddUnits(Timestamp timestamp, Int128 count, DatePart unit) {
  return FromMicros<Timestamp>(timestamp.micros + count * MicrosIn(unit));
}

// Adds the months first. T is Datetime, or Timestamp if there are no months.
template <typename T>
constexpr std::optional<T> AddInterval(T value, Interval interval) {
  if (interval.months != 0) {
    const auto moved = AddUnits(Datetime{value.micros}, interval.months, DatePart::kMonth);
    if (!moved) return std::nullopt;
    value.micros = moved->micros;
  }
  return FromMicros<T>(Int128{value.micros} + interval.days * kMicrosPerDay + interval.micros);
}

constexpr Interval NegateInterval(Interval interval) noexcept {
  return {-interval.months, -interval.days, -interval.micros};
}

}  // namespace dremlin::functions::times
