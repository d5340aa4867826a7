// What the format elements of a PARSE_ function have read, and the date and time that it adds up
// to.
#pragma once

#include <optional>

#include "types/calendar.h"
#include "types/time_zone.h"

namespace dremlin::functions::times {

struct ParsedFields {
  // Of the ways to name a day in the year, the last in the format counts.
  enum class DayBy { kNothing, kMonth, kDayOfYear, kWeek };

  std::optional<int> year;
  std::optional<int> century;
  std::optional<int> year_of_century;
  DayBy day_by = DayBy::kNothing;
  int month = 1;
  int day = 1;
  int day_of_year = 1;
  int week = 0;
  int first_weekday = kSunday;
  std::optional<int> weekday;

  // These count only when no element above but the weekday was read.
  std::optional<int> iso_year;
  DayBy iso_day_by = DayBy::kNothing;
  int iso_day_of_year = 1;
  int iso_week = 1;

  CivilTime clock;
  bool is_twelve_hour_clock = false;
  bool is_afternoon = false;
  std::optional<TimeZone> zone;
  std::optional<int64_t> unix_seconds;  // Overrides all else.

  // Nullopt if there is no such day. The result may lie just outside DATETIME's range.
  std::optional<Datetime> LocalTime() const;
};

// Years 00 to 68 are in the 2000s, and the rest in the 1900s.
constexpr int YearOfTwoDigits(int digits) { return digits + (digits < 69 ? 2000 : 1900); }

}  // namespace dremlin::functions::times
