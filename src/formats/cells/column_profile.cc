#include "formats/cells/column_profile.h"

#include "base/ascii.h"
#include "formats/cells/typed_number.h"
#include "formats/text/unicode.h"

namespace dremlin::formats {
namespace {

// The ways to read a value. One that a choice does not affect has the bits of both sides.
constexpr unsigned kAsBool = 1 << 0;
constexpr unsigned kPointInteger = 1 << 1;
constexpr unsigned kPointFloat = 1 << 2;
constexpr unsigned kCommaInteger = 1 << 3;
constexpr unsigned kCommaFloat = 1 << 4;
constexpr unsigned kDayFirstDate = 1 << 5;
constexpr unsigned kMonthFirstDate = 1 << 6;
constexpr unsigned kDayFirstTimestamp = 1 << 7;
constexpr unsigned kMonthFirstTimestamp = 1 << 8;
constexpr unsigned kAsTime = 1 << 9;
constexpr unsigned kAsDatetime = 1 << 10;

constexpr unsigned kIntegers = kPointInteger | kCommaInteger;
constexpr unsigned kFloats = kPointFloat | kCommaFloat;
constexpr unsigned kDates = kDayFirstDate | kMonthFirstDate;
constexpr unsigned kTimestamps = kDayFirstTimestamp | kMonthFirstTimestamp;
constexpr unsigned kDayFirst = kDayFirstDate | kDayFirstTimestamp;
constexpr unsigned kMonthFirst = kMonthFirstDate | kMonthFirstTimestamp;

// Past this many values of plain text, which are also most, nothing more is learnt.
constexpr int64_t kEnoughTextValues = 50;

template <typename T>
bool IsWholly(std::string_view text) {
  T number{};
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), number);
  return failure == std::errc() && end == text.data() + text.size();
}

// The readings of a number as CAST spells it. A lenient load keeps as text what they would damage.
unsigned PlainReadings(std::string_view text, bool lenient) {
  const bool has_plus = text.starts_with('+');
  const std::string_view digits = text.substr(has_plus || text.starts_with('-') ? 1 : 0);
  if (digits.empty() || digits[0] == '-' || (lenient && IsCode(text))) return 0;
  if (IsWholly<int64_t>(has_plus ? digits : text)) {
    return lenient && IsTooLongForFloat(text) ? kIntegers : kIntegers | kFloats;
  }
  if (std::ranges::all_of(digits, IsDigit)) return kFloats;
  return IsWholly<double>(digits) ? kFloats : 0;
}

// A spreadsheet counts days from 1900, and shows the count when a cell loses its format.
bool IsRecentDayNumber(std::string_view text) {
  const std::string_view whole = text.substr(0, text.find_first_of(".,"));
  return whole.size() == 5 && whole >= "30000" && whole < "60000";
}

bool SuggestsDate(std::string_view name) {
  const std::string lower = ToLower(name);
  return lower.find("date") != std::string::npos || lower.ends_with("day") ||
         lower.ends_with("_at");
}

}  // namespace

int64_t RowsToSample(const ReadOptions& options) {
  // A value that did not fit would be skipped as a bad record, and not lead to a second look.
  if (options.sample_all_rows || (options.lenient && options.max_bad_records > 0))
    return std::numeric_limits<int64_t>::max();
  return options.lenient ? 10'000 : 500;
}

void ColumnProfile::Add(std::string_view text, int64_t line, bool is_quoted) {
  is_quoted_ = is_quoted;
  if (text_values_ > kEnoughTextValues && text_values_ > typed_values_) return;
  text = TrimBlanks(text);
  if (rules_->lenient && text.empty()) return;
  const unsigned fitting = readings_ == 0 ? 0 : Readings(text, readings_, line) & readings_;
  if (fitting == 0 && rules_->lenient && IsWordForNoValue(text)) {
    if (words_for_no_value_++ == 0) first_word_for_no_value_ = {std::string(text), line};
    return;
  }
  if (fitting == 0 && readings_ != 0) first_misfit_ = {std::string(text), line};
  readings_ = fitting;
  if (fitting != 0 || Readings(text, ~0U, line) != 0) {
    ++typed_values_;
    all_day_numbers_ = all_day_numbers_ && IsRecentDayNumber(text);
    return;
  }
  if (text_values_++ == 0) first_text_ = {std::string(text), line};
  if (rules_->lenient && IsNumberWithUnit(text)) ++values_with_unit_;
}

void ColumnProfile::AddJsonNumber(std::string_view text) {
  ++typed_values_;
  all_day_numbers_ = false;
  readings_ &= PlainReadings(text, rules_->lenient);
}

bool ColumnProfile::IsTyped(const ProfileRules& rules, std::string_view text) {
  ColumnProfile profile(rules);
  profile.Add(text, 0);
  return profile.is_typed();
}

unsigned ColumnProfile::Readings(std::string_view text, unsigned wanted, int64_t line) {
  // To a lenient load, a lone F or N is more likely a code.
  if (ReadBoolWord(text)) return rules_->lenient && text.size() == 1 ? 0 : kAsBool;
  // A format such as YYYYMMDD makes a date of what is also a number.
  const unsigned numbers = (wanted & (kIntegers | kFloats)) == 0 ? 0 : NumberReadings(text, line);
  return numbers | TimeReadings(text, wanted, line);
}

unsigned ColumnProfile::NumberReadings(std::string_view text, int64_t line) {
  const unsigned plain = PlainReadings(text, rules_->lenient);
  if (!rules_->lenient || (plain != 0 && text.find('.') == std::string_view::npos)) return plain;
  if (plain == 0 && text.starts_with('+')) return 0;
  if (plain != 0 && ((rules_->point_is_decimal && !is_quoted_) ||
                     (rules_->decimal_mark == 0 && (readings_ & kCommaFloat) == 0))) {
    return kPointFloat;
  }

  const auto with_point = rules_->decimal_mark == ',' ? std::nullopt : PlainNumber(text, '.');
  const auto with_comma = rules_->decimal_mark == '.' ? std::nullopt : PlainNumber(text, ',');
  if (with_point && with_comma && with_point != with_comma) {
    if (!two_way_number_) two_way_number_ = {std::string(text), line};
    all_numbers_plain_ &= plain != 0;
  }
  return (with_point ? PlainReadings(*with_point, true) & (kPointInteger | kPointFloat) : 0) |
         (with_comma ? PlainReadings(*with_comma, true) & (kCommaInteger | kCommaFloat) : 0);
}

unsigned ColumnProfile::TimeReadings(std::string_view text, unsigned wanted, int64_t line) {
  const TimeParser& times = rules_->times;
  // What fits a format that the user gave has no other reading.
  constexpr DateOrder kAny = DateOrder::kUnknown;
  if (times.HasFormat(kDate) && times.ReadDate(text, kAny)) return kDates;
  if (times.HasFormat(kTimestamp) && times.ReadTimestamp(text, kAny)) return kTimestamps;
  if (times.HasFormat(kDatetime) && times.ReadDatetime(text, kAny)) return kAsDatetime;

  const auto in_both_orders = [&](auto read, unsigned bits) {
    const auto day_first = (times.*read)(text, DateOrder::kDayFirst);
    const auto month_first = (times.*read)(text, DateOrder::kMonthFirst);
    if (day_first && month_first && day_first != month_first && !two_way_date_) {
      two_way_date_ = {std::string(text), line};
    }
    return bits & ((day_first ? kDayFirst : 0) | (month_first ? kMonthFirst : 0));
  };
  unsigned readings = 0;
  if ((wanted & (kDates | kTimestamps)) != 0) {
    readings = in_both_orders(&TimeParser::ReadDate, kDates);
    // To BigQuery, dates mixed with timestamps are strings.
    if (readings == 0 || rules_->lenient) {
      readings |= in_both_orders(&TimeParser::ReadTimestamp, kTimestamps);
    }
  }
  // 10:30 alone may as well be minutes and seconds, or a score.
  if ((wanted & kAsTime) != 0 && (times.HasFormat(kTime) || text.size() > 5) &&
      times.ReadTime(text)) {
    readings |= kAsTime;
  }
  return readings;
}

bool ColumnProfile::is_date_order_open() const {
  return two_way_date_ && (readings_ & kDayFirst) != 0 && (readings_ & kMonthFirst) != 0;
}

char ColumnProfile::ProvenDecimalMark() const {
  if (!is_typed()) return 0;
  if ((readings_ & kFloats) == kPointFloat) return '.';
  return (readings_ & kFloats) == kCommaFloat ? ',' : 0;
}

char ColumnProfile::DecimalMark() const {
  if (const char proven = ProvenDecimalMark()) return proven;
  if (!two_way_number_) return suggested_mark_ == ',' ? '?' : '\0';
  if (suggested_mark_ != 0) return suggested_mark_;
  return all_numbers_plain_ ? '.' : '?';
}

TypeKind ColumnProfile::Kind() const {
  if (!is_typed() || is_date_order_open()) return kString;
  if ((readings_ & kAsBool) != 0) return kBool;
  if ((readings_ & kDates) != 0) return kDate;
  if ((readings_ & kAsDatetime) != 0) return kDatetime;
  if ((readings_ & kTimestamps) != 0) return kTimestamp;
  if ((readings_ & kAsTime) != 0) return kTime;
  const char mark = DecimalMark();
  if (mark == '?' && two_way_number_) return kString;
  return (readings_ & (mark == ',' ? kCommaInteger : kPointInteger)) != 0 ? kInt64 : kFloat64;
}

Spelling ColumnProfile::GetSpelling(bool gives_type) const {
  Spelling spelling{.decimal_mark = DecimalMark(), .is_guess = gives_type && rules_->lenient};
  if (((readings_ & kDayFirst) != 0) != ((readings_ & kMonthFirst) != 0)) {
    spelling.date_order =
        (readings_ & kDayFirst) != 0 ? DateOrder::kDayFirst : DateOrder::kMonthFirst;
  }
  return spelling;
}

std::string ColumnProfile::WhyString() const {
  const auto at = [](const Example& example) {
    return fmt::format("line {} has {}", example.line, Shown(example.text));
  };
  if (is_date_order_open()) {
    return fmt::format("{}, and no value shows whether the day or the month comes first. Set {}",
                       at(*two_way_date_),
                       (readings_ & kDates) != 0
                           ? "dateFormat, such as DD/MM/YYYY or MM/DD/YYYY"
                           : "timestampFormat, such as DD/MM/YYYY HH24:MI:SS");
  }
  if (is_typed() && two_way_number_) {
    return fmt::format(
        "{}, which may have a fraction or thousands. Set dremlinDecimalMark to '.' or ','",
        at(*two_way_number_));
  }
  if (text_values_ > 1 && values_with_unit_ == text_values_) {
    return fmt::format("its numbers have a unit: {}", at(*first_text_));
  }
  if (typed_values_ <= text_values_ || !(first_text_ || first_misfit_)) return "";
  return fmt::format("{}, unlike its other values",
                     at(first_text_ ? *first_text_ : *first_misfit_));
}

void ColumnProfile::Explain(std::string_view name, TypeKind kind, Notes& notes) const {
  if (kind == kString) {
    if (const std::string why = WhyString(); !why.empty()) {
      notes.Add(fmt::format("Column {} is STRING because {}.", name, why));
    }
    return;
  }
  if (first_word_for_no_value_) {
    notes.Add(fmt::format("In column {}, {} (line {}) is read as NULL.", name,
                          Shown(first_word_for_no_value_->text), first_word_for_no_value_->line));
  }
  if (rules_->lenient && all_day_numbers_ && Type(kind).is_number() && SuggestsDate(name)) {
    notes.Add(
        fmt::format("Column {} is loaded as numbers, but may be a spreadsheet's count of "
                    "days. If so, save the cells as dates.",
                    name));
  }
  const Spelling spelling = GetSpelling(/*gives_type=*/false);
  if (spelling.date_order != DateOrder::kUnknown) {
    notes.Add(fmt::format("Column {} has the {} first, as its values show.", name,
                          spelling.date_order == DateOrder::kDayFirst ? "day" : "month"));
  }
  if (spelling.decimal_mark == ',' && rules_->decimal_mark == 0) {
    notes.Add(fmt::format("Column {} has a decimal comma.", name));
  }
}

void ShareDecimalMark(std::span<ColumnProfile* const> profiles, bool point_is_suspect) {
  std::set<char> proven;
  for (const ColumnProfile* profile : profiles) proven.insert(profile->ProvenDecimalMark());
  proven.erase(0);
  const char unsure = point_is_suspect || proven.size() > 1 ? '?' : '\0';
  for (ColumnProfile* profile : profiles) {
    profile->SuggestDecimalMark(proven.size() == 1 ? *proven.begin() : unsure);
  }
}

}  // namespace dremlin::formats
