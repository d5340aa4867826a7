// The times that a cron expression names in a time zone.
#pragma once

#include <bitset>
#include <optional>
#include <string_view>

#include "types/time_zone.h"

namespace dremlin::pipeline {

class Cron {
 public:
  // Takes five fields (minute, hour, day, month, weekday), or @hourly, @daily, @weekly, @monthly or
  // @yearly. Throws if it is malformed or names no day that exists.
  explicit Cron(std::string_view text);

  // The first of its times that is later. When the clocks change, a skipped time comes an hour
  // late, and a repeated one comes once, unless the expression names every hour.
  Timestamp NextAfter(Timestamp after, const TimeZone& zone) const;

 private:
  using Values = std::bitset<60>;

  bool Includes(Date day) const;
  std::optional<Timestamp> FirstOn(Date day, Timestamp after, const TimeZone& zone) const;

  Values minutes_;
  Values hours_;
  Values days_;
  Values months_;
  Values weekdays_;
  // If both the day and the weekday are restricted, either is enough.
  bool takes_either_day_ = false;
};

}  // namespace dremlin::pipeline
