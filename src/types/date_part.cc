#include "types/date_part.h"

#include <array>

#include "base/ascii.h"

namespace dremlin {
namespace {

constexpr auto kNames = std::to_array<std::string_view>(
    {"MICROSECOND",    "MILLISECOND",  "SECOND",         "MINUTE",
     "HOUR",           "DAY",          "DAYOFWEEK",      "DAYOFYEAR",
     "WEEK",           "WEEK(MONDAY)", "WEEK(TUESDAY)",  "WEEK(WEDNESDAY)",
     "WEEK(THURSDAY)", "WEEK(FRIDAY)", "WEEK(SATURDAY)", "ISOWEEK",
     "MONTH",          "QUARTER",      "YEAR",           "ISOYEAR",
     "DATE",           "TIME",         "DATETIME"});

}  // namespace

std::string_view DatePartName(DatePart part) { return kNames[static_cast<size_t>(part)]; }

std::optional<DatePart> DatePartNamed(std::string_view name) {
  if (EqualsIgnoreCase(name, "WEEK(SUNDAY)")) return DatePart::kWeek;
  for (size_t i = 0; i < kNames.size(); ++i) {
    if (EqualsIgnoreCase(name, kNames[i])) return static_cast<DatePart>(i);
  }
  return std::nullopt;
}

}  // namespace dremlin
