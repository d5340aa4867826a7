// Dates, times, intervals and ranges to and from text, as CAST reads and writes them.
#pragma once

#include <string>
#include <string_view>

#include "base/error.h"
#include "types/date_part.h"
#include "types/scalars.h"
#include "types/time_zone.h"

namespace dremlin {

Checked<Date> ParseDate(std::string_view text);
Checked<Time> ParseTime(std::string_view text);
Checked<Datetime> ParseDatetime(std::string_view text);
// `zone` applies when the text names none.
Checked<Timestamp> ParseTimestamp(std::string_view text, const TimeZone& zone);
// Takes "1-2 3 4:5:6.7", each unambiguous part of that, and ISO 8601 durations.
Checked<Interval> ParseInterval(std::string_view text);
// The text of INTERVAL '1-2' YEAR TO MONTH. For one part, `from` and `to` are the same.
Checked<Interval> ParseIntervalLiteral(std::string_view text, DatePart from, DatePart to);
// T is Date, Datetime or Timestamp.
template <typename T>
Checked<Range<T>> ParseRange(std::string_view text, const TimeZone& zone);

void AppendText(std::string& out, Date date);
void AppendText(std::string& out, Time time);
void AppendText(std::string& out, Datetime datetime, char separator = ' ');
void AppendText(std::string& out, Timestamp timestamp, const TimeZone& zone = {});
void AppendText(std::string& out, Interval interval);

// The range, unless its bounds are out of order.
template <typename T>
Checked<Range<T>> MakeRange(std::optional<T> start, std::optional<T> end) {
  if (start && end && *start >= *end) {
    return error::InvalidQuery("Range start element must be smaller than range end element");
  }
  return Range<T>{start, end};
}

}  // namespace dremlin
