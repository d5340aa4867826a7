#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include "types/calendar.h"
#include "types/calendar_names.h"
#include "types/time_format.h"

namespace dremlin {
namespace {

using Element = TimeFormat::Element;
using Kind = TimeFormat::Kind;
using enum TimeFormat::Kind;

// What the elements read so far have said.
struct Fields {
  CivilDate date;
  int day_of_year = 0;
  CivilTime time;
  bool is_afternoon = false;
  bool zone_is_west = false;
  int zone_hour = 0;
  int zone_minute = 0;
};

bool SkipUnicodeSpace(TextScanner& in) {
  const std::string_view text = in.rest();
  size_t end = 0;
  while (end < text.size()) {
    size_t next = end;
    UChar32 character = 0;
    U8_NEXT(text, next, text.size(), character);  // NOLINT(bugprone-inc-dec-in-conditions)
    if (character < 0 || !u_isUWhiteSpace(character)) break;
    end = next;
  }
  in.Skip(end);
  return end > 0;
}

bool TakeNumber(TextScanner& in, const Element& element, int least, int most, int& number) {
  return in.TakeDigits(element.is_delimited ? 1 : element.digits, element.digits, number) &&
         number >= least && number <= most;
}

// `year` comes in as the current year, which supplies the digits that the element lacks.
bool TakeYear(TextScanner& in, const Element& element, int& year) {
  if (element.digits == 4) {
    return element.is_delimited ? in.TakeDigits(1, 5, year) : in.TakeDigits(4, 4, year);
  }
  const int modulus = std::array{1, 10, 100, 1000}[element.digits];
  const int current = year % modulus;
  int written = 0;
  if (!TakeNumber(in, element, 0, modulus - 1, written)) return false;
  year += written - current;
  if (element.kind == kNearestYear) year += (current / 50 - written / 50) * 100;
  return true;
}

bool TakeYearWithComma(TextScanner& in, int& year) {
  int thousands = 0;
  if (!(in.TakeDigits(1, 2, thousands) && in.Take(',') && in.TakeDigits(3, 3, year))) return false;
  year += thousands * 1000;
  return true;
}

bool TakeMonthName(TextScanner& in, const Element& element, int& month) {
  const size_t length = element.text.size() == kAbbreviated ? kAbbreviated : kInFull;
  if (!TakeName(in, kMonthNames, length, month)) return false;
  ++month;
  return true;
}

// Digits past those of the element are rounded off.
bool TakeRoundedFraction(TextScanner& in, const Element& element, int& microseconds) {
  if (!in.TakeFraction(element.digits, microseconds)) return false;
  if (!element.is_delimited) return true;
  if (element.digits <= 6 && IsDigit(in.peek()) && in.peek() >= '5') {
    microseconds += std::array{100'000, 10'000, 1000, 100, 10, 1}[element.digits - 1];
  }
  while (IsDigit(in.peek())) in.Skip(1);
  return true;
}

// A space stands for a plus sign, and the spaces before the element may have taken it.
bool TakeZoneHour(TextScanner& in, bool follows_space, Fields& fields) {
  fields.zone_is_west = in.Take('-');
  return (fields.zone_is_west || in.Take('+') || in.Take(' ') || follows_space) &&
         in.TakeDigits(1, 2, fields.zone_hour);
}

bool TakeElement(TextScanner& in, const Element& element, bool follows_space, Fields& fields) {
  switch (element.kind) {
    case kLiteral:
      if (!in.rest().starts_with(element.text)) return false;
      in.Skip(element.text.size());
      return true;
    case kSpaces:
      return SkipUnicodeSpace(in);
    case kYear:
    case kNearestYear:
      return TakeYear(in, element, fields.date.year);
    case kYearWithComma:
      return TakeYearWithComma(in, fields.date.year);
    case kMonth:
      return TakeNumber(in, element, 1, 12, fields.date.month);
    case kMonthName:
      return TakeMonthName(in, element, fields.date.month);
    case kDay:
      return TakeNumber(in, element, 1, 31, fields.date.day);
    case kDayOfYear:
      return TakeNumber(in, element, 1, 366, fields.day_of_year);
    case kHour12:
      if (!TakeNumber(in, element, 1, 12, fields.time.hour)) return false;
      fields.time.hour %= 12;
      return true;
    case kHour24:
      return TakeNumber(in, element, 0, 23, fields.time.hour);
    case kMinute:
      return TakeNumber(in, element, 0, 59, fields.time.minute);
    case kSecond:
      return TakeNumber(in, element, 0, 59, fields.time.second);
    case kSecondOfDay:
      return TakeNumber(in, element, 0, 86'399, fields.time.second);
    case kFraction:
      return TakeRoundedFraction(in, element, fields.time.microsecond);
    case kMeridian:
      fields.is_afternoon = in.TakeIgnoreCase("P.M.");
      return fields.is_afternoon || in.TakeIgnoreCase("A.M.");
    case kZoneHour:
      return TakeZoneHour(in, follows_space, fields);
    case kZoneMinute:
      return TakeNumber(in, element, 0, 59, fields.zone_minute);
    case kDayOfWeek:
    case kDayName:
      break;
  }
  return false;
}

std::optional<Date> ResolveDate(const Fields& fields) {
  const auto [year, month, day] = fields.date;
  if (year > 10'000) return std::nullopt;
  if (fields.day_of_year == 0) {
    return IsDayOfMonth(year, month, day) ? std::optional(FromCivil(fields.date)) : std::nullopt;
  }
  if (fields.day_of_year == 366 && !IsLeapYear(year)) return std::nullopt;
  return Date{StartOfYear(year).days + fields.day_of_year - 1};
}

// The parts of a value that an element sets, as bits. No two elements may set the same one.
uint32_t PartsSetBy(Kind kind) {
  const auto bit = [](Kind part) { return 1U << static_cast<int>(part); };
  switch (kind) {
    case kLiteral:
    case kSpaces:
      return 0;
    case kNearestYear:
    case kYearWithComma:
      return bit(kYear);
    case kMonthName:
      return bit(kMonth);
    case kDayOfYear:
      return bit(kMonth) | bit(kDay);
    case kHour24:
      return bit(kHour12) | bit(kMeridian);
    case kSecondOfDay:
      return bit(kHour12) | bit(kMeridian) | bit(kMinute) | bit(kSecond);
    default:
      return bit(kind);
  }
}

Error OutOfRange(std::string_view text, TypeKind type) {
  return error::InvalidQuery("The parsing result of \"{}\" is not a valid {}", text,
                             KindName(type));
}

}  // namespace

std::optional<Error> TimeFormat::FindParsingFault() const {
  for (const Element& element : elements_) {
    const bool lacks_dots = element.kind == kMeridian && element.text.size() == 2;
    if (element.kind == kDayOfWeek || element.kind == kDayName || lacks_dots) {
      return error::InvalidQuery("Format element '{}' is not supported for parsing{}",
                                 ToUpper(element.text), lacks_dots ? "; use 'A.M.'" : "");
    }
    for (const Element* earlier = elements_.data(); earlier != &element; ++earlier) {
      if ((PartsSetBy(earlier->kind) & PartsSetBy(element.kind)) != 0) {
        return error::InvalidQuery("Format elements '{}' and '{}' cannot exist simultaneously",
                                   ToUpper(earlier->text), ToUpper(element.text));
      }
    }
  }
  if (std::ranges::count(elements_, kHour12, &Element::kind) !=
      std::ranges::count(elements_, kMeridian, &Element::kind)) {
    return error::InvalidQuery(
        "Format element 'HH' or 'HH12' and a meridian indicator require each other");
  }
  return std::nullopt;
}

std::optional<Error> TimeFormat::CheckForParsing(TypeKind type) const {
  return parsing_fault_ ? parsing_fault_ : CheckPartsOf(type);
}

Checked<TimeFormat::Reading> TimeFormat::Read(std::string_view text, TypeKind type,
                                              Datetime now) const {
  if (const auto fault = CheckForParsing(type)) return *fault;
  Fields fields{.date = ToCivil(DateOf(now))};
  fields.date.day = 1;
  TextScanner in(text);
  bool follows_space = SkipUnicodeSpace(in);
  for (const Element& element : elements_) {
    const bool is_outermost = &element == &elements_.front() || &element == &elements_.back();
    if (element.kind == kSpaces && is_outermost) continue;
    const size_t position = text.size() - in.rest().size();
    if (!TakeElement(in, element, follows_space, fields)) {
      return error::InvalidQuery(
          "Failed to parse input timestamp string \"{}\" at {} with format element '{}'", text,
          position, element.text);
    }
    follows_space = element.kind == kSpaces;
  }
  SkipUnicodeSpace(in);
  if (!in.at_end()) {
    return error::InvalidQuery("Illegal non-space trailing data '{}' in timestamp string",
                               in.rest());
  }
  const auto date = ResolveDate(fields);
  const auto offset = UtcOffset(fields.zone_is_west, fields.zone_hour, fields.zone_minute);
  if (!date || !offset) return OutOfRange(text, type);
  if (fields.is_afternoon) fields.time.hour += 12;
  const Datetime local = DatetimeOf(*date, FromCivil(fields.time));
  if (type != kTimestamp && !IsInRange(local)) return OutOfRange(text, type);
  return Reading{local, zone_element_.empty() ? std::nullopt : offset};
}

Checked<Date> TimeFormat::ParseDate(std::string_view text, Timestamp now) const {
  const auto reading = Read(text, kDate, {now.micros});
  if (!reading) return reading.error();
  return DateOf(reading->local);
}

Checked<Time> TimeFormat::ParseTime(std::string_view text, Timestamp now) const {
  const auto reading = Read(text, kTime, {now.micros});
  if (!reading) return reading.error();
  return TimeOf(reading->local);
}

Checked<Datetime> TimeFormat::ParseDatetime(std::string_view text, Timestamp now) const {
  const auto reading = Read(text, kDatetime, {now.micros});
  if (!reading) return reading.error();
  return reading->local;
}

Checked<Timestamp> TimeFormat::ParseTimestamp(std::string_view text, const TimeZone& zone,
                                              Timestamp now) const {
  const auto reading = Read(text, kTimestamp, zone.ToLocal(now));
  if (!reading) return reading.error();
  const Timestamp timestamp =
      (reading->offset ? TimeZone::Fixed(*reading->offset) : zone).FromLocal(reading->local);
  if (!IsInRange(timestamp)) return OutOfRange(text, kTimestamp);
  return timestamp;
}

}  // namespace dremlin
