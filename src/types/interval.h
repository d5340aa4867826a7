// Makes intervals that are within INTERVAL's range.
#pragma once

#include "base/error.h"
#include "types/date_part.h"
#include "types/scalars.h"

namespace dremlin {

// Each of the three fields may span 10,000 years.
Checked<Interval> MakeInterval(Int128 months, Int128 days, Int128 micros);

// INTERVAL count PART.
Checked<Interval> MakeInterval(Int128 count, DatePart part);

// The length of a part from MICROSECOND to DAY.
constexpr int64_t MicrosIn(DatePart part) {
  switch (part) {
    case DatePart::kMicrosecond:
      return 1;
    case DatePart::kMillisecond:
      return 1000;
    case DatePart::kSecond:
      return kMicrosPerSecond;
    case DatePart::kMinute:
      return kMicrosPerMinute;
    case DatePart::kHour:
      return kMicrosPerHour;
    default:
      return kMicrosPerDay;
  }
}

// The length of MONTH, QUARTER or YEAR; 0 for any other part.
constexpr int MonthsIn(DatePart part) {
  if (part == DatePart::kYear) return 12;
  if (part == DatePart::kQuarter) return 3;
  return part == DatePart::kMonth ? 1 : 0;
}

}  // namespace dremlin
