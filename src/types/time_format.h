// The date and time format models of CAST ... FORMAT, such as "DD.MM.YYYY HH24:MI".
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "types/scalars.h"
#include "types/time_zone.h"
#include "types/type.h"

namespace dremlin {

class TimeFormat {
 public:
  // Throws if the text is not made of format elements.
  static TimeFormat Prepare(std::string_view text);

  // Why no value of the type can be read with this format, if that is so.
  std::optional<Error> CheckForParsing(TypeKind type) const;

  // A year or month that the format lacks is that of `now`.
  Checked<Date> ParseDate(std::string_view text, Timestamp now) const;
  Checked<Time> ParseTime(std::string_view text, Timestamp now = {}) const;
  Checked<Datetime> ParseDatetime(std::string_view text, Timestamp now) const;
  Checked<Timestamp> ParseTimestamp(std::string_view text, const TimeZone& zone,
                                    Timestamp now) const;

  // Each throws if the format has an element that the type lacks.
  void Append(std::string& out, Date date) const;
  void Append(std::string& out, Time time) const;
  void Append(std::string& out, Datetime datetime) const;
  void Append(std::string& out, Timestamp timestamp, const TimeZone& zone) const;

  // The kinds of each part of a value stand together, in the order date, time, zone.
  enum class Kind {
    kLiteral,
    kSpaces,
    kYear,  // Its last `digits` digits.
    kNearestYear,
    kYearWithComma,
    kMonth,
    kMonthName,
    kDay,
    kDayOfYear,
    kDayOfWeek,
    kDayName,
    kHour12,
    kHour24,
    kMinute,
    kSecond,
    kSecondOfDay,
    kFraction,
    kMeridian,
    kZoneHour,
    kZoneMinute,
  };

  struct Element {
    Kind kind;
    std::string text;          // As written; for a literal, what it stands for.
    int digits = 0;            // 0 unless it is a number.
    bool is_delimited = true;  // Whether no other number touches it, so that it may be shorter.
  };

 private:
  struct Reading {
    Datetime local;
    std::optional<int> offset;
  };

  std::optional<Error> CheckPartsOf(TypeKind type) const;
  std::optional<Error> FindParsingFault() const;
  Checked<Reading> Read(std::string_view text, TypeKind type, Datetime now) const;
  void Write(std::string& out, TypeKind type, Datetime local, int offset) const;

  std::vector<Element> elements_;
  std::optional<Error> parsing_fault_;
  // The first element of each sort, or empty.
  std::string date_element_;
  std::string time_element_;
  std::string zone_element_;
};

}  // namespace dremlin
