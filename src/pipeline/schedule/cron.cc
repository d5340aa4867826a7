#include "pipeline/schedule/cron.h"

#include "base/ascii.h"
#include "base/error.h"
#include "base/json_fields.h"
#include "types/calendar.h"

namespace dremlin::pipeline {
namespace {

constexpr int kHoursPerDay = 24;
// The 29th of February comes on each weekday within this time.
constexpr int kLongestWaitDays = 41 * 366;

struct FieldRule {
  std::string_view name;
  int least;
  int most;
  std::string_view value_names;  // Three letters for each value, from the least.
};

constexpr FieldRule kMinute{"minute", 0, 59};
constexpr FieldRule kHour{"hour", 0, 23};
constexpr FieldRule kDay{"day", 1, 31};
constexpr FieldRule kMonth{"month", 1, 12, "JANFEBMARAPRMAYJUNJULAUGSEPOCTNOVDEC"};
constexpr FieldRule kWeekday{"weekday", 0, 7, "SUNMONTUEWEDTHUFRISAT"};

std::vector<std::string_view> Split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (const auto part : std::views::split(text, separator)) {
    parts.emplace_back(part.begin(), part.end());
  }
  return parts;
}

std::string_view Expanded(std::string_view text) {
  if (text == "@hourly") return "0 * * * *";
  if (text == "@daily") return "0 0 * * *";
  if (text == "@weekly") return "0 0 * * 0";
  if (text == "@monthly") return "0 0 1 * *";
  return text == "@yearly" ? "0 0 1 1 *" : text;
}

Error BadField(const FieldRule& rule, std::string_view text) {
  return error::Invalid("Invalid {} '{}' in the cron expression; it takes {} to {}", rule.name,
                        text, rule.least, rule.most);
}

int ParseValue(const FieldRule& rule, std::string_view text) {
  const size_t place = text.size() == 3 ? rule.value_names.find(ToUpper(text)) : text.npos;
  if (place != text.npos && place % 3 == 0) return rule.least + static_cast<int>(place / 3);
  const int64_t value = ParseInteger(text).value_or(-1);
  if (value < rule.least || value > rule.most) throw BadField(rule, text);
  return static_cast<int>(value);
}

// A list of *, N or N-M, each perhaps with /STEP.
std::bitset<60> ParseField(const FieldRule& rule, std::string_view text) {
  std::bitset<60> values;
  for (const std::string_view item : Split(text, ',')) {
    const size_t slash = item.find('/');
    const std::string_view range = item.substr(0, slash);
    const int64_t step = slash == item.npos ? 1 : ParseInteger(item.substr(slash + 1)).value_or(0);
    const size_t dash = range.find('-');
    const int first = range == "*" ? rule.least : ParseValue(rule, range.substr(0, dash));
    int last = range == "*" || slash != item.npos ? rule.most : first;
    if (dash != range.npos) last = ParseValue(rule, range.substr(dash + 1));
    if (&rule == &kWeekday && last == 0 && first > 0) last = rule.most;
    if (step < 1 || step > rule.most + 1 || last < first) throw BadField(rule, item);
    for (int64_t value = first; value <= last; value += step) values.set(value);
  }
  return values;
}

}  // namespace

Cron::Cron(std::string_view text) {
  std::vector<std::string_view> fields = Split(Expanded(TrimSpace(text)), ' ');
  std::erase(fields, "");
  if (fields.size() != 5) {
    throw error::Invalid(
        "Invalid cron expression '{}'. It takes a minute, an hour, a day, a month and a weekday, "
        "as in '30 6 * * MON-FRI'.",
        text);
  }
  minutes_ = ParseField(kMinute, fields[0]);
  hours_ = ParseField(kHour, fields[1]);
  days_ = ParseField(kDay, fields[2]);
  months_ = ParseField(kMonth, fields[3]);
  weekdays_ = ParseField(kWeekday, fields[4]);
  if (weekdays_[kWeekday.most]) weekdays_.set(kSunday);
  takes_either_day_ = !fields[2].starts_with('*') && !fields[4].starts_with('*');
  NextAfter({}, {});
}

bool Cron::Includes(Date day) const {
  const CivilDate civil = ToCivil(day);
  const bool by_day = days_[civil.day];
  const bool by_weekday = weekdays_[Weekday(day)];
  return months_[civil.month] && (takes_either_day_ ? by_day || by_weekday : by_day && by_weekday);
}

std::optional<Timestamp> Cron::FirstOn(Date day, Timestamp after, const TimeZone& zone) const {
  std::optional<Timestamp> first;
  const auto offer = [&](Timestamp time) {
    if (time.micros > after.micros && (!first || time.micros < first->micros)) first = time;
  };
  for (int hour = 0; hour < kHoursPerDay; ++hour) {
    for (int minute = 0; hours_[hour] && minute <= kMinute.most; ++minute) {
      if (!minutes_[minute]) continue;
      const Datetime local = DatetimeOf(day, FromCivil(CivilTime{hour, minute}));
      const Timestamp time = zone.FromLocal(local);
      offer(time);
      const Timestamp again{time.micros + kMicrosPerHour};
      if (hours_.count() == kHoursPerDay && zone.ToLocal(again).micros == local.micros)
        offer(again);
    }
  }
  return first;
}

Timestamp Cron::NextAfter(Timestamp after, const TimeZone& zone) const {
  const Date today = DateOf(zone.ToLocal(after));
  for (Date day = today; day.days < today.days + kLongestWaitDays; ++day.days) {
    if (!Includes(day)) continue;
    if (const std::optional<Timestamp> time = FirstOn(day, after, zone)) return *time;
  }
  throw error::Invalid("The cron expression names a day that never comes");
}

}  // namespace dremlin::pipeline
