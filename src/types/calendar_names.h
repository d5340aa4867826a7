// The English names of months and weekdays. Each is abbreviated to its first three letters.
#pragma once

#include <array>
#include <span>
#include <string_view>

#include "types/text_scanner.h"

namespace dremlin {

inline constexpr auto kMonthNames =
    std::to_array<std::string_view>({"January", "February", "March", "April", "May", "June", "July",
                                     "August", "September", "October", "November", "December"});

inline constexpr auto kWeekdayNames = std::to_array<std::string_view>(
    {"Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"});

inline constexpr size_t kAbbreviated = 3;
inline constexpr size_t kInFull = std::string_view::npos;

// Takes the first `length` letters of one of the names, in any case, and gives its position.
inline bool TakeName(TextScanner& in, std::span<const std::string_view> names, size_t length,
                     int& index) {
  for (size_t i = 0; i < names.size(); ++i) {
    if (ToUpper(in.peek()) == names[i][0] && in.TakeIgnoreCase(names[i].substr(0, length))) {
      index = static_cast<int>(i);
      return true;
    }
  }
  return false;
}

}  // namespace dremlin
