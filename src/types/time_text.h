// Dates, times, intervals and ranges to and from text, as CAST reads and writes them.
#pragma once

#include <string>
#include <string_view>

#include "base/error.h"
#include "types/scalars.h"
#include "types/time_zone.h"

namespace dremlin {

Checked<Date> ParseDate(std::string_view text);
Checked<Time> ParseTime(std::string_view text);
Checked<Datetime> ParseDatetime(std::string_view text);
// `zone` applies when the text names none.
Checked<Timestamp> ParseTimestamp(std::string_view text, const TimeZone& zone);
Checked<Interval> ParseInterval(std::string_view text);
// T is Date, Datetime or Timestamp.
template <typename T>
Checked<Range<T>> ParseRange(std::string_view text, const TimeZone& zone);

void AppendText(std::string& out, Date date);
void AppendText(std::string& out, Time time);
void AppendText(std::string& out, Datetime datetime, char separator = ' ');
void AppendText(std::string& out, Timestamp timestamp, const TimeZone& zone = {});
void AppendText(std::string& out, Interval interval);

}  // namespace dremlin
