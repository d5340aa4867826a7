#include "functions/time/declarations.h"
#include "functions/time/format_string.h"
#include "functions/time/parsed_fields.h"
#include "functions/time/periods.h"
#include "types/calendar_names.h"

namespace dremlin::functions::times {
namespace {

using DayBy = ParsedFields::DayBy;

template <TypeKind kType>
struct Format {
  static Format Prepare(std::string_view text) {
    Format format{SplitFormatString(text, kType)};
    for (const FormatElement& element : format.elements) {
      if (!element.is_lacked) continue;
      throw error::InvalidQuery("Invalid format: {} is not allowed for the {} type.", element.text,
                                KindName(kType));
    }
    return format;
  }

  std::vector<FormatElement> elements;
};

// Reads the elements of one text.
class Reader {
 public:
  explicit Reader(std::string_view text) : text_(text), in_(text) {}

  const ParsedFields& fields() const { return fields_; }

  // Returns what is wrong with the text, if anything.
  std::optional<Error> Read(const std::vector<FormatElement>& elements) {
    in_.SkipSpace();
    for (size_t i = 0; i < elements.size(); ++i) {
      const FormatElement& element = elements[i];
      if (element.letter == 0) {
        if (const char missing = TakeText(element.text); missing != 0) return Mismatch(missing);
        continue;
      }
      const bool abuts_next = i + 1 < elements.size() && elements[i + 1].letter != 0;
      const bool has_flags = element.padding != 0 || element.upper_case || element.width != 0;
      if (has_flags || !(TakeYear(element, abuts_next) || TakeDay(element) || TakeClock(element))) {
        return Failure();
      }
    }
    in_.SkipSpace();
    if (!in_.at_end()) return Failure();
    return std::nullopt;
  }

 private:
  Error Failure() const {
    return error::InvalidQuery("Failed to parse input string \"{}\"", text_);
  }

  Error Mismatch(char expected) const {
    const auto is_ascii = [](char c) { return static_cast<unsigned char>(c) < 0x80; };
    if (in_.at_end() || !is_ascii(expected) || !is_ascii(in_.peek())) return Failure();
    return error::InvalidQuery("Mismatch between format character '{}' and string character '{}'",
                               expected, in_.peek());
  }

  // Returns the character that is not there, or 0. A space matches any number of spaces, or none.
  char TakeText(std::string_view text) {
    for (const char expected : text) {
      if (IsSpace(expected)) {
        in_.SkipSpace();
      } else if (!in_.Take(expected)) {
        return expected;
      }
    }
    return 0;
  }

  bool TakeYear(const FormatElement& element, bool abuts_next) {
    switch (element.letter) {
      case 'Y':
        fields_.century = fields_.year_of_century = std::nullopt;
        if (element.digits == 4) return in_.TakeDigits(4, 4, fields_.year.emplace());
        return in_.TakeDigits(1, abuts_next ? 4 : 5, fields_.year.emplace());
      case 'y':
        return TakeNumber(0, 99, fields_.year_of_century.emplace());
      case 'C':
        return TakeNumber(0, 99, fields_.century.emplace());
      case 'G':
        return in_.TakeDigits(1, 9, fields_.iso_year.emplace());
      case 'g':
        if (!TakeNumber(0, 99, fields_.iso_year.emplace())) return false;
        fields_.iso_year = YearOfTwoDigits(*fields_.iso_year);
        return true;
      default:
        return false;
    }
  }

  bool TakeDay(const FormatElement& element) {
    switch (element.letter) {
      case 'Q':
      case 'm':
      case 'B':
      case 'b':
        fields_.day_by = DayBy::kMonth;
        return TakeMonth(element.letter);
      case 'e':
        in_.SkipSpace();
        [[fallthrough]];
      case 'd':
        fields_.day_by = DayBy::kMonth;
        return TakeNumber(1, 31, fields_.day);
      case 'j':
        fields_.day_by = DayBy::kDayOfYear;
        return TakeNumber(1, 366, fields_.day_of_year);
      case 'U':
      case 'W':
        fields_.day_by = DayBy::kWeek;
        fields_.first_weekday = element.letter == 'U' ? kSunday : kMonday;
        return TakeNumber(0, 53, fields_.week);
      case 'J':
        fields_.iso_day_by = DayBy::kDayOfYear;
        return TakeNumber(1, 371, fields_.iso_day_of_year);
      case 'V':
        fields_.iso_day_by = DayBy::kWeek;
        return TakeNumber(1, 53, fields_.iso_week);
      case 'A':
      case 'a':
        return TakeEitherName(kWeekdayNames, fields_.weekday.emplace());
      case 'u':
        return TakeNumber(1, 7, fields_.weekday.emplace());
      case 'w':
        return TakeNumber(0, 6, fields_.weekday.emplace());
      default:
        return false;
    }
  }

  bool TakeMonth(char letter) {
    if (letter == 'm') return TakeNumber(1, 12, fields_.month);
    int number = 0;
    if (letter != 'Q') {
      if (!TakeEitherName(kMonthNames, number)) return false;
      fields_.month = number + 1;
      return true;
    }
    if (!TakeNumber(1, 4, number)) return false;
    fields_.month = number * 3 - 2;
    fields_.day = 1;
    return true;
  }

  bool TakeClock(const FormatElement& element) {
    switch (element.letter) {
      case 'k':
        in_.SkipSpace();
        [[fallthrough]];
      case 'H':
        fields_.is_twelve_hour_clock = false;
        return TakeNumber(0, 23, fields_.clock.hour);
      case 'l':
      case 'I':
        in_.SkipSpace();
        fields_.is_twelve_hour_clock = true;
        return TakeNumber(1, 12, fields_.clock.hour);
      case 'p':
        fields_.is_afternoon = in_.TakeIgnoreCase("PM");
        return fields_.is_afternoon || in_.TakeIgnoreCase("AM");
      case 'M':
        return TakeNumber(0, 59, fields_.clock.minute);
      case 'S':
        return TakeSeconds(element.digits);
      case 's':
        return TakeUnixSeconds();
      case 'z':
        return TakeOffset(element.extended);
      case 'Z':
        return TakeZoneName();
      default:
        return false;
    }
  }

  bool TakeSeconds(int fraction_digits) {
    if (!TakeNumber(0, 60, fields_.clock.second)) return false;
    if (fraction_digits == 0 || !in_.Take('.')) return true;
    const bool takes_all = fraction_digits == FormatElement::kAllDigits;
    return in_.TakeFraction(takes_all ? std::numeric_limits<int>::max() : fraction_digits,
                            fields_.clock.microsecond);
  }

  bool TakeUnixSeconds() {
    const bool negative = in_.Take('-');
    int64_t seconds = 0;
    if (!in_.TakeDigits(1, 18, seconds)) return false;
    fields_.unix_seconds = negative ? -seconds : seconds;
    return true;
  }

  // Only %Ez takes a colon, or Z.
  bool TakeOffset(bool extended) {
    if (extended && in_.TakeIgnoreCase("Z")) {
      fields_.zone = TimeZone();
      return true;
    }
    const bool negative = in_.Take('-');
    int hours = 0;
    int minutes = 0;
    if (!(negative || in_.Take('+')) || !in_.TakeDigits(1, 2, hours)) return false;
    const bool has_colon = extended && in_.Take(':');
    if (!in_.TakeDigits(has_colon ? 1 : 2, 2, minutes) && has_colon) return false;
    const auto offset = UtcOffset(negative, hours, minutes);
    if (offset) fields_.zone = TimeZone::Fixed(*offset);
    return offset.has_value();
  }

  bool TakeZoneName() {
    const std::string_view rest = in_.rest();
    const std::string_view name(rest.begin(), std::ranges::find_if(rest, IsSpace));
    if (name.empty()) return false;
    fields_.zone = TimeZone::Prepare(name);
    in_.Skip(name.size());
    return true;
  }

  // Takes no more digits than `most` has.
  bool TakeNumber(int least, int most, int& number) {
    const int digits = most < 10 ? 1 : most < 100 ? 2 : 3;
    return in_.TakeDigits(1, digits, number) && number >= least && number <= most;
  }

  bool TakeEitherName(std::span<const std::string_view> names, int& index) {
    if (!TakeName(in_, names, kAbbreviated, index)) return false;
    in_.TakeIgnoreCase(names[index].substr(kAbbreviated));
    return true;
  }

  std::string_view text_;
  TextScanner in_;
  ParsedFields fields_;
};

Checked<Timestamp> ReadInstant(const std::vector<FormatElement>& elements, std::string_view text,
                               const TimeZone& zone) {
  Reader reader(text);
  if (auto fault = reader.Read(elements)) return std::move(*fault);
  const ParsedFields& fields = reader.fields();
  std::optional<Timestamp> instant;
  if (fields.unix_seconds) {
    instant = FromMicros<Timestamp>(Int128{*fields.unix_seconds} * kMicrosPerSecond);
  } else if (const auto local = fields.LocalTime()) {
    instant = fields.zone.value_or(zone).FromLocal(*local);
  } else {
    return error::InvalidQuery("Out-of-range datetime field in parsing function: \"{}\"", text);
  }
  if (instant && IsInRange(*instant)) return *instant;
  return error::InvalidQuery("Invalid result from parsing function: \"{}\"", text);
}

template <typename T>
Checked<T> ParseCivil(const Format<kTimeKind<T>>& format, std::string_view text) {
  const auto instant = ReadInstant(format.elements, text, {});
  if (!instant) return instant.error();
  const Datetime datetime{instant->micros};
  if constexpr (std::is_same_v<T, Date>) {
    return DateOf(datetime);
  } else if constexpr (std::is_same_v<T, Time>) {
    return TimeOf(datetime);
  } else {
    return datetime;
  }
}

Checked<Timestamp> ParseInstant(const Format<kTimestamp>& format, std::string_view text,
                                const TimeZone& zone) {
  return ReadInstant(format.elements, text, zone);
}

}  // namespace

void DeclareParsing(Library& library) {
  library.Scalar("PARSE_DATE", "The date that a text holds, read by % format elements.")
      .Signature(kDate, {kString, kString})
      .Kernel<ParseCivil<Date>>();
  library.Scalar("PARSE_TIME", "The time that a text holds, read by % format elements.")
      .Signature(kTime, {kString, kString})
      .Kernel<ParseCivil<Time>>();
  library.Scalar("PARSE_DATETIME", "The datetime that a text holds, read by % format elements.")
      .Signature(kDatetime, {kString, kString})
      .Kernel<ParseCivil<Datetime>>();
  library.Scalar("PARSE_TIMESTAMP", "The timestamp that a text holds, read by % format elements.")
      .Signature(kTimestamp, {kString, kString, kZone})
      .Kernel<ParseInstant>();
}

}  // namespace dremlin::functions::times
