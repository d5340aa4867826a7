#include "functions/families.h"
#include "functions/time/declarations.h"

namespace dremlin::functions {
namespace times {

std::vector<DatePart> FieldsOf(TypeKind type) {
  using enum DatePart;
  if (type == kInterval)
    return {kMicrosecond, kMillisecond, kSecond, kMinute, kHour, kDay, kMonth, kYear};
  std::vector<DatePart> parts = PeriodsOf(type);
  if (type != TypeKind::kTime) parts.insert(parts.end(), {kDayOfWeek, kDayOfYear});
  return parts;
}

std::vector<DatePart> PeriodsOf(TypeKind type) {
  using enum DatePart;
  std::vector<DatePart> parts = UnitsOf(type == kTimestamp ? TypeKind::kDatetime : type);
  if (type == TypeKind::kTime) return parts;
  parts.insert(parts.end(), {kWeekMonday, kWeekTuesday, kWeekWednesday, kWeekThursday, kWeekFriday,
                             kWeekSaturday, kIsoWeek, kIsoYear});
  return parts;
}

std::vector<DatePart> UnitsOf(TypeKind type) {
  using enum DatePart;
  std::vector<DatePart> parts;
  if (type != TypeKind::kDate) parts = {kMicrosecond, kMillisecond, kSecond, kMinute, kHour};
  if (type == TypeKind::kTime) return parts;
  parts.push_back(kDay);
  if (type != kTimestamp) parts.insert(parts.end(), {kWeek, kMonth, kQuarter, kYear});
  return parts;
}

}  // namespace times

void DeclareTimeFunctions(Library& library) {
  library.BeginFamily("Date and time");
  times::DeclareConstructors(library);
  times::DeclareCasts(library);
  times::DeclareExtraction(library);
  times::DeclareAddition(library);
  times::DeclareDifferences(library);
  times::DeclareTruncation(library);
  times::DeclareBuckets(library);
  times::DeclareFormatting(library);
  times::DeclareParsing(library);
  library.BeginFamily("Interval");
  times::DeclareIntervals(library);
  library.BeginFamily("Range");
  times::DeclareRanges(library);
}

}  // namespace dremlin::functions
