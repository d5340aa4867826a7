// A named time zone or a fixed offset.
#pragma once

#include <optional>
#include <string_view>

#include "types/scalars.h"

namespace dremlin {

// It is immutable and cheap to copy. A named zone's rules are loaded once for the process.
class TimeZone {
 public:
  TimeZone() = default;  // UTC.
  static TimeZone Fixed(int offset_seconds);
  // Takes a name of the tz database, or an offset as in "-8", "+05:30" and "UTC+0530".
  static std::optional<TimeZone> Find(std::string_view name);
  // Likewise, but throws "Invalid time zone: NAME".
  static TimeZone Prepare(std::string_view name);

  // Seconds east of Greenwich.
  int OffsetAt(Timestamp timestamp) const {
    return rules_ == nullptr ? fixed_offset_ : RuleOffsetAt(timestamp);
  }

  // The results of these two may be up to a day outside their type's range.
  Datetime ToLocal(Timestamp timestamp) const {
    return {timestamp.micros + OffsetAt(timestamp) * kMicrosPerSecond};
  }
  // A time that a change of the clocks skips or repeats is read with the offset before the change.
  Timestamp FromLocal(Datetime local) const {
    const int offset = rules_ == nullptr ? fixed_offset_ : RuleOffsetOfLocal(local);
    return {local.micros - offset * kMicrosPerSecond};
  }

  // The offset with which text shows the instant: whole minutes, which local mean times were not.
  int DisplayedOffsetAt(Timestamp timestamp) const { return OffsetAt(timestamp) / 60 * 60; }

  // Whether its clocks ever went back from one day to the day before, as Newfoundland's did.
  bool RepeatsDates() const;

 private:
  class Rules;

  int RuleOffsetAt(Timestamp timestamp) const;
  int RuleOffsetOfLocal(Datetime local) const;

  const Rules* rules_ = nullptr;
  int fixed_offset_ = 0;
};

// Seconds east of Greenwich, if the offset is one that BigQuery allows.
std::optional<int> UtcOffset(bool negative, int hours, int minutes);

}  // namespace dremlin
