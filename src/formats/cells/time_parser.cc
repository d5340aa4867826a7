#include "formats/cells/time_parser.h"

#include "base/clock.h"
#include "types/calendar.h"
#include "types/number_text.h"
#include "types/text_scanner.h"
#include "types/time_format.h"

namespace dremlin::formats {
namespace {

template <typename T>
std::optional<T> ValueOf(const Checked<T>& checked) {
  return checked ? std::optional(*checked) : std::nullopt;
}

std::shared_ptr<const TimeFormat> Prepare(TypeKind kind, std::string_view text) {
  if (text.empty()) return nullptr;
  try {
    auto format = std::make_shared<TimeFormat>(TimeFormat::Prepare(text));
    if (const auto fault = format->CheckForParsing(kind)) throw Error(*fault);
    return format;
  } catch (const Error& cause) {
    throw error::Invalid("Invalid {}Format: {}", ToLower(KindName(kind)), cause.message());
  }
}

std::optional<Date> DateIfValid(int year, int month, int day) {
  if (year < 1 || !IsDayOfMonth(year, month, day)) return std::nullopt;
  return FromCivil(CivilDate{year, month, day});
}

// Two digits stand for a year from 1969 to 2068.
bool TakeYear(TextScanner& in, int& year) {
  if (in.TakeDigits(4, 4, year)) return true;
  if (!in.TakeDigits(2, 2, year)) return false;
  year += year < 69 ? 2000 : 1900;
  return true;
}

std::optional<Date> TakeYearFirst(TextScanner& in, char& separator) {
  CivilDate civil;
  if (!in.TakeDigits(4, 4, civil.year)) return std::nullopt;
  separator = in.peek();
  if ((separator != '-' && separator != '/' && separator != '.') || !in.Take(separator) ||
      !in.TakeDigits(1, 2, civil.month) || !in.Take(separator) || !in.TakeDigits(1, 2, civil.day)) {
    return std::nullopt;
  }
  return DateIfValid(civil.year, civil.month, civil.day);
}

std::optional<Date> TakeYearLast(TextScanner& in, DateOrder order) {
  const size_t size = in.rest().size();
  int first = 0;
  int second = 0;
  int year = 0;
  if (!in.TakeDigits(1, 2, first)) return std::nullopt;
  const char separator = in.peek();
  if ((separator != '-' && separator != '/' && separator != '.') || !in.Take(separator) ||
      !in.TakeDigits(1, 2, second) || !in.Take(separator) || !TakeYear(in, year)) {
    return std::nullopt;
  }
  // 1.13.10 is more likely a version.
  if (separator != '/' && size - in.rest().size() < std::string_view("01.02.03").size()) {
    return std::nullopt;
  }
  const auto day_first = DateIfValid(year, second, first);
  const auto month_first = DateIfValid(year, first, second);
  if (order != DateOrder::kUnknown) return order == DateOrder::kDayFirst ? day_first : month_first;
  if (day_first && month_first && first != second) return std::nullopt;
  return day_first ? day_first : month_first;
}

bool TakeMonthName(TextScanner& in, int& month) {
  constexpr std::array<std::string_view, 12> kNames = {
      "January", "February", "March",     "April",   "May",      "June",
      "July",    "August",   "September", "October", "November", "December"};
  for (month = 1; month <= 12; ++month) {
    const std::string_view name = kNames.at(month - 1);
    if (in.TakeIgnoreCase(name) || in.TakeIgnoreCase(name.substr(0, 3))) return true;
  }
  return false;
}

// 31 Jan 2024, 31-Jan-24 or January 31, 2024.
std::optional<Date> TakeWithMonthName(TextScanner& in) {
  const auto gap = [&] {
    const bool mark = in.Take('-') || in.Take('/') || in.Take('.') || in.Take(',');
    return in.SkipSpace() || mark;
  };
  CivilDate civil;
  const bool day_and_month =
      IsDigit(in.peek())
          ? in.TakeDigits(1, 2, civil.day) && gap() && TakeMonthName(in, civil.month)
          : TakeMonthName(in, civil.month) && gap() && in.TakeDigits(1, 2, civil.day);
  if (!day_and_month || !gap() || !TakeYear(in, civil.year)) return std::nullopt;
  return DateIfValid(civil.year, civil.month, civil.day);
}

bool TakeHalfOfDay(TextScanner& in, int& hour) {
  TextScanner ahead = in;
  ahead.SkipSpace();
  const bool afternoon = ahead.TakeIgnoreCase("PM");
  if (!afternoon && !ahead.TakeIgnoreCase("AM")) return true;
  if (hour > 12) return false;
  hour = hour % 12 + (afternoon ? 12 : 0);
  in = ahead;
  return true;
}

// A leap second is the start of the next minute.
std::optional<Time> TakeTime(TextScanner& in, bool lenient) {
  CivilTime civil;
  if (!in.TakeDigits(1, 2, civil.hour) || !in.Take(':') || !in.TakeDigits(1, 2, civil.minute)) {
    return std::nullopt;
  }
  if (in.Take(':')) {
    if (!in.TakeDigits(1, 2, civil.second)) return std::nullopt;
    if (in.Take('.') && !in.TakeFraction(lenient ? 9 : 6, civil.microsecond)) return std::nullopt;
  }
  if (lenient && !in.at_end() && !TakeHalfOfDay(in, civil.hour)) return std::nullopt;
  if (civil.hour > 23 || civil.minute > 59 || civil.second > 60) return std::nullopt;
  return FromCivil(civil);
}

}  // namespace

struct TimeParser::Written {
  Date date;
  char year_first_separator = 0;
  std::optional<Time> time;
  std::string_view zone;
};

TimeParser::TimeParser(const ReadOptions& options)
    : autodetect_(options.autodetect || options.lenient),
      lenient_(options.lenient),
      now_{NowMicros()},
      date_format_(Prepare(kDate, options.time_formats.date)),
      time_format_(Prepare(kTime, options.time_formats.time)),
      datetime_format_(Prepare(kDatetime, options.time_formats.datetime)),
      timestamp_format_(Prepare(kTimestamp, options.time_formats.timestamp)) {
  if (options.time_formats.zone.empty()) return;
  const auto zone = TimeZone::Find(options.time_formats.zone);
  if (!zone) throw error::Invalid("Invalid time zone: {}", options.time_formats.zone);
  zone_ = *zone;
}

bool TimeParser::HasFormat(TypeKind kind) const {
  return (kind == kDate && date_format_) || (kind == kTime && time_format_) ||
         (kind == kDatetime && datetime_format_) || (kind == kTimestamp && timestamp_format_);
}

std::optional<TimeParser::Written> TimeParser::Scan(std::string_view text, DateOrder order) const {
  Written written;
  TextScanner in(text);
  auto date = TakeYearFirst(in, written.year_first_separator);
  if (!date && autodetect_) date = TakeYearLast(in = TextScanner(text), order);
  if (!date && lenient_) date = TakeWithMonthName(in = TextScanner(text));
  if (!date) return std::nullopt;
  written.date = *date;
  if (in.at_end()) return written;

  if (lenient_) in.Take(',');
  if (!in.Take('T') && !in.Take('t') && !in.SkipSpace()) return std::nullopt;
  if (IsDigit(in.peek())) {
    written.time = TakeTime(in, lenient_);
    if (!written.time) return std::nullopt;
    in.SkipSpace();
  }
  written.zone = in.rest();
  return written;
}

std::optional<Date> TimeParser::ReadDate(std::string_view text, DateOrder order) const {
  if (date_format_) return ValueOf(date_format_->ParseDate(text, now_));
  const auto written = Scan(text, order);
  if (!written || written->time || !written->zone.empty()) return std::nullopt;
  if (!autodetect_ && written->year_first_separator != '-') return std::nullopt;
  return written->date;
}

std::optional<Time> TimeParser::ReadTime(std::string_view text) const {
  if (time_format_) return ValueOf(time_format_->ParseTime(text, now_));
  TextScanner in(text);
  const auto time = TakeTime(in, lenient_);
  if (!time || !in.at_end() || (!lenient_ && std::ranges::count(text, ':') < 2)) {
    return std::nullopt;
  }
  return Time{time->micros % kMicrosPerDay};
}

std::optional<Datetime> TimeParser::ReadDatetime(std::string_view text, DateOrder order) const {
  if (datetime_format_) return ValueOf(datetime_format_->ParseDatetime(text, now_));
  const auto written = Scan(text, order);
  if (!written || !written->zone.empty()) return std::nullopt;
  if (!autodetect_ && written->year_first_separator != '-') return std::nullopt;
  const Datetime datetime = DatetimeOf(written->date, written->time.value_or(Time{}));
  return IsInRange(datetime) ? std::optional(datetime) : std::nullopt;
}

std::optional<Timestamp> TimeParser::ReadTimestamp(std::string_view text, DateOrder order) const {
  if (timestamp_format_) return ValueOf(timestamp_format_->ParseTimestamp(text, zone_, now_));
  const auto written = Scan(text, order);
  if (!written || (!autodetect_ && written->year_first_separator == '.')) return std::nullopt;
  std::optional<TimeZone> zone = zone_;
  if (written->zone == "Z" || written->zone == "z" || written->zone == "UTC") {
    zone = TimeZone();
  } else if (!written->zone.empty()) {
    zone = TimeZone::Find(written->zone);
  }
  if (!zone) return std::nullopt;
  const Timestamp timestamp =
      zone->FromLocal(DatetimeOf(written->date, written->time.value_or(Time{})));
  return IsInRange(timestamp) ? std::optional(timestamp) : std::nullopt;
}

std::optional<Timestamp> ReadEpochSeconds(std::string_view text) {
  const Checked<Numeric> seconds = ParseNumeric(text);
  if (!seconds) return std::nullopt;
  const Int128 nanos = seconds->scaled();
  const Int128 micros = (nanos + (nanos < 0 ? -500 : 500)) / 1000;
  if (micros < kMinMicros || micros > kMaxMicros) return std::nullopt;
  return Timestamp{static_cast<int64_t>(micros)};
}

}  // namespace dremlin::formats
