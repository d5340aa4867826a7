// The groups of date and time functions, and what their signatures have in common.
#pragma once

#include <vector>

#include "functions/library.h"

namespace dremlin::functions::times {

void DeclareConstructors(Library& library);
void DeclareCasts(Library& library);
void DeclareExtraction(Library& library);
void DeclareAddition(Library& library);
void DeclareDifferences(Library& library);
void DeclareTruncation(Library& library);
void DeclareBuckets(Library& library);
void DeclareFormatting(Library& library);
void DeclareParsing(Library& library);
void DeclareIntervals(Library& library);
void DeclareRanges(Library& library);

// The SQL type of a Date, Time, Datetime or Timestamp.
template <typename T>
inline constexpr TypeKind kTimeKind = std::is_same_v<T, Date>       ? kDate
                                      : std::is_same_v<T, Time>     ? kTime
                                      : std::is_same_v<T, Datetime> ? kDatetime
                                                                    : kTimestamp;

// The parts that a value of the type has, which EXTRACT takes.
std::vector<DatePart> FieldsOf(TypeKind type);
// The parts that divide the calendar or the clock, which truncation takes.
std::vector<DatePart> PeriodsOf(TypeKind type);
// The parts that can be added to a value of the type.
std::vector<DatePart> UnitsOf(TypeKind type);

}  // namespace dremlin::functions::times
