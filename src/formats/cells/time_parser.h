// Reads dates and times as files spell them.
#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "formats/options.h"
#include "types/time_zone.h"

namespace dremlin {
class TimeFormat;
}

namespace dremlin::formats {

// Of a date such as 01/02/2024. With kUnknown, only a date that has one reading is accepted.
enum class DateOrder { kUnknown, kDayFirst, kMonthFirst };

// Takes what a BigQuery load takes. Autodetect adds dates of three numbers in other orders, and a
// lenient load adds month names and AM and PM.
class TimeParser {
 public:
  // Throws if a format or the zone is invalid.
  explicit TimeParser(const ReadOptions& options);

  std::optional<Date> ReadDate(std::string_view text, DateOrder order) const;
  std::optional<Time> ReadTime(std::string_view text) const;
  std::optional<Datetime> ReadDatetime(std::string_view text, DateOrder order) const;
  std::optional<Timestamp> ReadTimestamp(std::string_view text, DateOrder order) const;

  const TimeZone& zone() const { return zone_; }
  // Whether an option gives the only spelling of the type.
  bool HasFormat(TypeKind kind) const;

 private:
  struct Written;
  std::optional<Written> Scan(std::string_view text, DateOrder order) const;

  bool autodetect_;
  bool lenient_;
  TimeZone zone_;
  Timestamp now_;
  std::shared_ptr<const TimeFormat> date_format_;
  std::shared_ptr<const TimeFormat> time_format_;
  std::shared_ptr<const TimeFormat> datetime_format_;
  std::shared_ptr<const TimeFormat> timestamp_format_;
};

// Seconds since 1970, with any fraction.
std::optional<Timestamp> ReadEpochSeconds(std::string_view text);

}  // namespace dremlin::formats
