#include <algorithm>
#include <array>

#include "types/interval.h"
#include "types/text_scanner.h"
#include "types/time_text.h"

namespace dremlin {
namespace {

using enum DatePart;

// More than any interval has, and few enough that sums of such numbers fit in 128 bits.
constexpr int kMaxDigits = 20;

// The fields of "Y-M D H:M:S", each with the character that comes before it.
struct Field {
  DatePart part;
  char separator;
};
constexpr auto kFields = std::to_array<Field>(
    {{kYear, ' '}, {kMonth, '-'}, {kDay, ' '}, {kHour, ' '}, {kMinute, ':'}, {kSecond, ':'}});

struct IntervalSum {
  Int128 months = 0;
  Int128 days = 0;
  Int128 micros = 0;

  void Add(Int128 count, DatePart part) {
    if (part < kDay) {
      micros += count * MicrosIn(part);
    } else if (MonthsIn(part) != 0) {
      months += count * MonthsIn(part);
    } else {
      days += part == kWeek ? count * 7 : count;
    }
  }

  Checked<Interval> Finish() const { return MakeInterval(months, days, micros); }
};

Error InvalidInterval(std::string_view text) {
  return error::InvalidQuery("Invalid INTERVAL value '{}'", text);
}

int TakeSign(TextScanner& in) {
  if (in.Take('-')) return -1;
  in.Take('+');
  return 1;
}

// Only seconds have a fraction, and then need no digit before it.
bool TakeAmount(TextScanner& in, int sign, DatePart part, IntervalSum& sum) {
  Int128 count = 0;
  int fraction = 0;
  const bool has_digits = in.TakeDigits(1, kMaxDigits, count);
  const bool is_valid = part == kSecond && in.Take('.') ? in.TakeFraction(6, fraction) : has_digits;
  sum.Add(sign * count, part);
  sum.Add(sign * fraction, kMicrosecond);
  return is_valid;
}

std::optional<DatePart> IsoDesignator(char letter, bool in_time) {
  if (letter == 'M') return in_time ? kMinute : kMonth;
  if (letter == 'H' && in_time) return kHour;
  if (letter == 'S' && in_time) return kSecond;
  if (letter == 'Y' && !in_time) return kYear;
  if (letter == 'W' && !in_time) return kWeek;
  if (letter == 'D' && !in_time) return kDay;
  return std::nullopt;
}

Checked<Interval> ParseIsoDuration(std::string_view text) {
  TextScanner in(text.substr(1));
  IntervalSum sum;
  bool in_time = false;
  do {
    if (!in_time && in.Take('T')) {
      in_time = true;
      continue;
    }
    const int sign = in.Take('-') ? -1 : 1;
    Int128 count = 0;
    int fraction = 0;
    if (!in.TakeDigits(1, kMaxDigits, count)) return InvalidInterval(text);
    if ((in.Take('.') || in.Take(',')) && !(in.TakeFraction(6, fraction) && in.peek() == 'S')) {
      return InvalidInterval(text);
    }
    const auto part = IsoDesignator(in.peek(), in_time);
    if (!part) return InvalidInterval(text);
    in.Skip(1);
    sum.Add(sign * count, *part);
    sum.Add(sign * fraction, kMicrosecond);
  } while (!in.at_end());
  return sum.Finish();
}

}  // namespace

Checked<Interval> ParseIntervalLiteral(std::string_view text, DatePart from, DatePart to) {
  TextScanner in(text);
  IntervalSum sum;
  int sign = TakeSign(in);
  if (from == to) {
    if (const auto unit = MakeInterval(1, from); !unit) return unit;
  }
  bool is_valid = TakeAmount(in, sign, from, sum);
  if (from != to) {
    const auto* first = std::ranges::find(kFields, from, &Field::part);
    const auto* last = std::ranges::find(kFields, to, &Field::part);
    if (last == kFields.end() || first > last) {
      return error::InvalidQuery("Invalid interval datetime fields: {} TO {}", DatePartName(from),
                                 DatePartName(to));
    }
    for (const Field* field = first + 1; is_valid && field <= last; ++field) {
      is_valid = in.Take(field->separator);
      if (field->separator == ' ') sign = TakeSign(in);
      is_valid = is_valid && IsDigit(in.peek()) && TakeAmount(in, sign, field->part, sum);
    }
  }
  if (!is_valid || !in.at_end()) return InvalidInterval(text);
  return sum.Finish();
}

Checked<Interval> ParseInterval(std::string_view text) {
  if (text.starts_with('P')) return ParseIsoDuration(text);
  const auto spaces = std::ranges::count(text, ' ');
  const auto colons = std::ranges::count(text, ':');
  const bool has_year = text.substr(0, text.find(' ')).find('-', 1) != std::string_view::npos;
  if (spaces > 2 || colons > 2) return InvalidInterval(text);
  const DatePart time_end = std::array{kHour, kMinute, kSecond}[colons];
  if (has_year)
    return ParseIntervalLiteral(text, kYear, std::array{kMonth, kDay, time_end}[spaces]);
  // Two bare numbers could be any two neighbouring fields.
  if (spaces + colons < 2) return InvalidInterval(text);
  return ParseIntervalLiteral(text, std::array{kHour, kDay, kMonth}[spaces], time_end);
}

void AppendText(std::string& out, Interval interval) {
  const int32_t months = std::abs(interval.months);
  const int64_t micros = std::abs(interval.micros);
  fmt::format_to(std::back_inserter(out), "{}{}-{} {} {}{}:{}:{}", interval.months < 0 ? "-" : "",
                 months / 12, months % 12, interval.days, interval.micros < 0 ? "-" : "",
                 micros / kMicrosPerHour, micros / kMicrosPerMinute % 60,
                 micros / kMicrosPerSecond % 60);
  AppendFraction(out, static_cast<int>(micros % kMicrosPerSecond));
}

}  // namespace dremlin
