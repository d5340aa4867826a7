#include "types/time_format.h"

#include "types/calendar.h"
#include "types/calendar_names.h"

namespace dremlin {
namespace {

using Element = TimeFormat::Element;
using Kind = TimeFormat::Kind;
using enum TimeFormat::Kind;

constexpr size_t kMaxFormatBytes = 1024;
constexpr size_t kLongestDayName = 9;

struct Spelling {
  std::string_view text;
  Kind kind;
  int digits = 0;
};

// An element stands before each that it begins with.
constexpr auto kSpellings = std::to_array<Spelling>({
    {"YYYY", kYear, 4},      {"YYY", kYear, 3},
    {"YY", kYear, 2},        {"Y,YYY", kYearWithComma, 4},
    {"Y", kYear, 1},         {"RRRR", kYear, 4},
    {"RR", kNearestYear, 2}, {"MM", kMonth, 2},
    {"MONTH", kMonthName},   {"MON", kMonthName},
    {"DDD", kDayOfYear, 3},  {"DD", kDay, 2},
    {"DAY", kDayName},       {"DY", kDayName},
    {"D", kDayOfWeek, 1},    {"HH24", kHour24, 2},
    {"HH12", kHour12, 2},    {"HH", kHour12, 2},
    {"MI", kMinute, 2},      {"SSSSS", kSecondOfDay, 5},
    {"SS", kSecond, 2},      {"FF", kFraction},
    {"A.M.", kMeridian},     {"P.M.", kMeridian},
    {"AM", kMeridian},       {"PM", kMeridian},
    {"TZH", kZoneHour},      {"TZM", kZoneMinute, 2},
});

// The opening quote has been taken.
std::string TakeQuotedText(TextScanner& in) {
  std::string text;
  while (!in.Take('"')) {
    if (in.Take('\\') && in.peek() != '"' && in.peek() != '\\') {
      throw error::InvalidQuery("Unsupported escape sequence \\{} in text", in.rest().substr(0, 1));
    }
    if (in.at_end()) throw error::InvalidQuery("Cannot find matching \" for quoted literal");
    text += in.peek();
    in.Skip(1);
  }
  return text;
}

Element TakeElement(TextScanner& in, size_t position) {
  const std::string_view start = in.rest();
  const auto taken = [&] { return std::string(start.substr(0, start.size() - in.rest().size())); };
  if (in.Take('"')) return {kLiteral, TakeQuotedText(in)};
  if (in.Take(' ')) {
    while (in.peek() == ' ') in.Skip(1);
    return {kSpaces, taken()};
  }
  for (const char punctuation : std::string_view("-./,';:")) {
    if (in.Take(punctuation)) return {kLiteral, taken()};
  }
  for (const Spelling& spelling : kSpellings) {
    if (!in.TakeIgnoreCase(spelling.text)) continue;
    int digits = spelling.digits;
    if (spelling.kind == kFraction && (!in.TakeDigits(1, 1, digits) || digits == 0)) break;
    return {spelling.kind, taken(), digits};
  }
  throw error::InvalidQuery("Cannot find matched format element at {}", position);
}

bool BeginsWithDigit(const Element& element) {
  return element.digits > 0 || (element.kind == kLiteral && IsDigit(element.text[0]));
}

// The case of a name follows the first two letters of its element.
void AppendName(std::string& out, std::string_view name, std::string_view element) {
  const auto is_upper = [](char letter) { return letter == ToUpper(letter); };
  for (size_t i = 0; i < name.size(); ++i) {
    const bool upper = is_upper(element[0]) && (i == 0 || is_upper(element[1]));
    out += upper ? ToUpper(name[i]) : ToLower(name[i]);
  }
}

void AppendYear(std::string& out, int year, int digits) {
  constexpr std::array kModulus = {1, 10, 100, 1000, 100'000};
  AppendPadded(out, year % kModulus[digits], digits);
}

void AppendDayName(std::string& out, Date date, std::string_view element) {
  const std::string_view name = kWeekdayNames[Weekday(date)];
  if (EqualsIgnoreCase(element, "DY"))
    return AppendName(out, name.substr(0, kAbbreviated), element);
  AppendName(out, name, element);
  out.append(kLongestDayName - name.size(), ' ');
}

void AppendMeridian(std::string& out, int hour, std::string_view element) {
  const size_t start = out.size();
  out += element;
  out[start] = hour < 12 ? 'A' : 'P';
  for (size_t i = start; i < out.size(); ++i) {
    out[i] = element[0] == ToUpper(element[0]) ? ToUpper(out[i]) : ToLower(out[i]);
  }
}

}  // namespace

TimeFormat TimeFormat::Prepare(std::string_view text) {
  if (text.size() > kMaxFormatBytes) {
    throw error::InvalidQuery("Format string too long; limit {}", kMaxFormatBytes);
  }
  TimeFormat format;
  for (TextScanner in(text); !in.at_end();) {
    Element element = TakeElement(in, text.size() - in.rest().size());
    if (!format.elements_.empty() && format.elements_.back().digits > 0 &&
        BeginsWithDigit(element)) {
      format.elements_.back().is_delimited = element.is_delimited = false;
    }
    if (element.kind > kSpaces) {
      std::string& first = element.kind < kHour12     ? format.date_element_
                           : element.kind < kZoneHour ? format.time_element_
                                                      : format.zone_element_;
      if (first.empty()) first = ToUpper(element.text);
    }
    format.elements_.push_back(std::move(element));
  }
  format.parsing_fault_ = format.FindParsingFault();
  return format;
}

std::optional<Error> TimeFormat::CheckPartsOf(TypeKind type) const {
  const std::string* lacked = nullptr;
  if (type != kTimestamp && !zone_element_.empty()) lacked = &zone_element_;
  if (type == kDate && !time_element_.empty()) lacked = &time_element_;
  if (type == kTime && !date_element_.empty()) lacked = &date_element_;
  if (lacked == nullptr) return std::nullopt;
  return error::InvalidQuery("{} does not support '{}'", KindName(type), *lacked);
}

void TimeFormat::Append(std::string& out, Date date) const {
  Write(out, kDate, DatetimeOf(date), 0);
}

void TimeFormat::Append(std::string& out, Time time) const {
  Write(out, kTime, DatetimeOf({}, time), 0);
}

void TimeFormat::Append(std::string& out, Datetime datetime) const {
  Write(out, kDatetime, datetime, 0);
}

void TimeFormat::Append(std::string& out, Timestamp timestamp, const TimeZone& zone) const {
  const int offset = zone.DisplayedOffsetAt(timestamp);
  Write(out, kTimestamp, TimeZone::Fixed(offset).ToLocal(timestamp), offset);
}

void TimeFormat::Write(std::string& out, TypeKind type, Datetime local, int offset) const {
  if (const auto fault = CheckPartsOf(type)) throw Error(*fault);
  const Date date = DateOf(local);
  const CivilDate civil = ToCivil(date);
  const CivilTime clock = ToCivil(TimeOf(local));
  for (const Element& element : elements_) {
    const auto append = [&](int64_t number) { AppendPadded(out, number, element.digits); };
    switch (element.kind) {
      case kLiteral:
      case kSpaces:
        out += element.text;
        break;
      case kYear:
      case kNearestYear:
        AppendYear(out, civil.year, element.digits);
        break;
      case kYearWithComma:
        throw error::InvalidQuery("Unsupported format element 'Y,YYY'");
      case kMonth:
        append(civil.month);
        break;
      case kMonthName:
        AppendName(out,
                   kMonthNames[civil.month - 1].substr(
                       0, element.text.size() == kAbbreviated ? kAbbreviated : kInFull),
                   element.text);
        break;
      case kDay:
        append(civil.day);
        break;
      case kDayOfYear:
        append(DayOfYear(date));
        break;
      case kDayOfWeek:
        append(Weekday(date) + 1);
        break;
      case kDayName:
        AppendDayName(out, date, element.text);
        break;
      case kHour12:
        append((clock.hour + 11) % 12 + 1);
        break;
      case kHour24:
        append(clock.hour);
        break;
      case kMinute:
        append(clock.minute);
        break;
      case kSecond:
        append(clock.second);
        break;
      case kSecondOfDay:
        append(TimeOf(local).micros / kMicrosPerSecond);
        break;
      case kFraction:
        AppendFractionDigits(out, clock.microsecond, element.digits);
        break;
      case kMeridian:
        AppendMeridian(out, clock.hour, element.text);
        break;
      case kZoneHour:
        out += offset < 0 ? '-' : '+';
        AppendPadded(out, std::abs(offset) / 3600, 2);
        break;
      case kZoneMinute:
        append(std::abs(offset) / 60 % 60);
        break;
    }
  }
}

}  // namespace dremlin
