// A named time zone or a fixed offset.
#pragma once

#include <string_view>

namespace dremlin {

class TimeZone {
 public:
  TimeZone() = default;  // UTC.
  // Throws "Invalid time zone: NAME".
  static TimeZone Prepare(std::string_view name);
};

}  // namespace dremlin
