// The date and time parts that SQL writes as bare words, as in DATE_TRUNC(d, MONTH).
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace dremlin {

// A kernel receives one as an INT64 argument, hence the width.
enum class DatePart : int64_t {
  kMicrosecond,
  kMillisecond,
  kSecond,
  kMinute,
  kHour,
  kDay,
  kDayOfWeek,
  kDayOfYear,
  kWeek,  // Also WEEK(SUNDAY).
  kWeekMonday,
  kWeekTuesday,
  kWeekWednesday,
  kWeekThursday,
  kWeekFriday,
  kWeekSaturday,
  kIsoWeek,
  kMonth,
  kQuarter,
  kYear,
  kIsoYear,
  kDate,
  kTime,
  kDatetime,
};

// "MONTH", "WEEK(MONDAY)" and so on.
std::string_view DatePartName(DatePart part);
std::optional<DatePart> DatePartNamed(std::string_view name);

}  // namespace dremlin
