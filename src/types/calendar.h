// The proleptic Gregorian calendar, and the ranges of the date and time types.
#pragma once

#include <chrono>

#include "types/scalars.h"

namespace dremlin {

// `divisor` is positive.
constexpr int64_t FloorDivide(int64_t value, int64_t divisor) {
  return value / divisor - (value % divisor < 0 ? 1 : 0);
}
constexpr int64_t FloorModulo(int64_t value, int64_t divisor) {
  return value - FloorDivide(value, divisor) * divisor;
}

struct CivilDate {
  int year = 1970;
  int month = 1;
  int day = 1;
};

struct CivilTime {
  int hour = 0;
  int minute = 0;
  int second = 0;
  int microsecond = 0;
};

constexpr Date FromCivil(CivilDate civil) {
  const std::chrono::year_month_day date(
      std::chrono::year(civil.year), std::chrono::month(civil.month), std::chrono::day(civil.day));
  return {static_cast<int32_t>(std::chrono::sys_days(date).time_since_epoch().count())};
}

constexpr CivilDate ToCivil(Date date) {
  const std::chrono::year_month_day civil(std::chrono::sys_days(std::chrono::days(date.days)));
  return {static_cast<int>(civil.year()), static_cast<int>(static_cast<unsigned>(civil.month())),
          static_cast<int>(static_cast<unsigned>(civil.day()))};
}

constexpr Time FromCivil(CivilTime civil) {
  return {civil.hour * kMicrosPerHour + civil.minute * kMicrosPerMinute +
          civil.second * kMicrosPerSecond + civil.microsecond};
}

constexpr CivilTime ToCivil(Time time) {
  const auto seconds = static_cast<int>(time.micros / kMicrosPerSecond);
  return {seconds / 3600, seconds / 60 % 60, seconds % 60,
          static_cast<int>(time.micros % kMicrosPerSecond)};
}

constexpr Date DateOf(Datetime datetime) {
  return {static_cast<int32_t>(FloorDivide(datetime.micros, kMicrosPerDay))};
}
constexpr Time TimeOf(Datetime datetime) { return {FloorModulo(datetime.micros, kMicrosPerDay)}; }
constexpr Datetime DatetimeOf(Date date, Time time = {}) {
  return {date.days * kMicrosPerDay + time.micros};
}

constexpr bool IsLeapYear(int64_t year) {
  return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
}

constexpr int DaysInMonth(int64_t year, int64_t month) {
  if (month == 2) return IsLeapYear(year) ? 29 : 28;
  return month == 4 || month == 6 || month == 9 || month == 11 ? 30 : 31;
}

// Whether the month has such a day, in any year.
constexpr bool IsDayOfMonth(int64_t year, int64_t month, int64_t day) {
  return month >= 1 && month <= 12 && day >= 1 && day <= DaysInMonth(year, month);
}

constexpr Date StartOfYear(int year) { return FromCivil(CivilDate{year, 1, 1}); }

// Counts from 1.
constexpr int DayOfYear(Date date) { return date.days - StartOfYear(ToCivil(date).year).days + 1; }

inline constexpr int kSunday = 0;
inline constexpr int kMonday = 1;

// From 0 for Sunday to 6 for Saturday.
constexpr int Weekday(Date date) { return static_cast<int>(FloorModulo(date.days + 4, 7)); }

constexpr Date StartOfWeek(Date date, int first_weekday) {
  return {date.days - Weekday({date.days - first_weekday})};
}

// The days before the year's first `first_weekday` are in week 0.
constexpr int WeekOfYear(Date date, int first_weekday) {
  return (DayOfYear(date) + 6 - Weekday({date.days - first_weekday})) / 7;
}

// An ISO week belongs to the year of its Thursday.
constexpr Date ThursdayOfIsoWeek(Date date) { return {StartOfWeek(date, kMonday).days + 3}; }
constexpr int IsoYear(Date date) { return ToCivil(ThursdayOfIsoWeek(date)).year; }
constexpr int IsoWeek(Date date) { return (DayOfYear(ThursdayOfIsoWeek(date)) + 6) / 7; }
constexpr Date StartOfIsoYear(int year) {
  return StartOfWeek(FromCivil(CivilDate{year, 1, 4}), kMonday);
}

inline constexpr Date kMinDate = StartOfYear(1);
inline constexpr Date kMaxDate = {StartOfYear(10'000).days - 1};
// Of both DATETIME and TIMESTAMP.
inline constexpr int64_t kMinMicros = DatetimeOf(kMinDate).micros;
inline constexpr int64_t kMaxMicros = DatetimeOf(kMaxDate).micros + kMicrosPerDay - 1;

constexpr bool IsInRange(Date date) {
  return date.days >= kMinDate.days && date.days <= kMaxDate.days;
}
constexpr bool IsInRange(Datetime datetime) {
  return datetime.micros >= kMinMicros && datetime.micros <= kMaxMicros;
}
constexpr bool IsInRange(Timestamp timestamp) { return IsInRange(Datetime{timestamp.micros}); }

}  // namespace dremlin
