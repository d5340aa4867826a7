#include "functions/time/parsed_fields.h"

namespace dremlin::functions::times {
namespace {

using DayBy = ParsedFields::DayBy;

constexpr int kLastYear = 10'000;

std::optional<int> YearOf(const ParsedFields& fields) {
  if (fields.century) return *fields.century * 100 + fields.year_of_century.value_or(0);
  if (fields.year_of_century) return YearOfTwoDigits(*fields.year_of_century);
  return fields.year;
}

int DaysIntoWeek(const ParsedFields& fields, int first_weekday) {
  return (fields.weekday.value_or(first_weekday) - first_weekday + 7) % 7;
}

std::optional<Date> IsoDate(const ParsedFields& fields) {
  if (*fields.iso_year > kLastYear) return std::nullopt;
  Date date = StartOfIsoYear(*fields.iso_year);
  if (fields.iso_day_by == DayBy::kDayOfYear) date.days += fields.iso_day_of_year - 1;
  if (fields.iso_day_by == DayBy::kWeek)
    date.days += (fields.iso_week - 1) * 7 + DaysIntoWeek(fields, kMonday);
  if (IsoYear(date) != *fields.iso_year) return std::nullopt;
  return date;
}

// The week must touch the year, though the day may lie in the one before or after.
std::optional<Date> DateInWeek(const ParsedFields& fields, int year) {
  const Date first_week = StartOfWeek({StartOfYear(year).days + 6}, fields.first_weekday);
  const int start = first_week.days + (fields.week - 1) * 7;
  if (start + 7 <= StartOfYear(year).days || start >= StartOfYear(year + 1).days)
    return std::nullopt;
  return Date{start + DaysIntoWeek(fields, fields.first_weekday)};
}

std::optional<Date> ResolveDate(const ParsedFields& fields) {
  const std::optional<int> written_year = YearOf(fields);
  if (fields.iso_year && !written_year && fields.day_by == DayBy::kNothing) return IsoDate(fields);
  const int year = written_year.value_or(1970);
  if (year > kLastYear) return std::nullopt;
  if (fields.day_by == DayBy::kWeek) return DateInWeek(fields, year);
  if (fields.day_by == DayBy::kDayOfYear) {
    if (fields.day_of_year == 366 && !IsLeapYear(year)) return std::nullopt;
    return Date{StartOfYear(year).days + fields.day_of_year - 1};
  }
  if (!IsDayOfMonth(year, fields.month, fields.day)) return std::nullopt;
  return FromCivil(CivilDate{year, fields.month, fields.day});
}

}  // namespace

std::optional<Datetime> ParsedFields::LocalTime() const {
  const auto date = ResolveDate(*this);
  if (!date) return std::nullopt;
  CivilTime time = clock;
  if (is_twelve_hour_clock) time.hour = time.hour % 12 + (is_afternoon ? 12 : 0);
  if (time.second == 60) time.microsecond = 0;
  return DatetimeOf(*date, FromCivil(time));
}

}  // namespace dremlin::functions::times
