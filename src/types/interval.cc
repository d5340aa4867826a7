#include "types/interval.h"

namespace dremlin {
namespace {

constexpr int64_t kMaxMonths = 10'000 * 12;
constexpr int64_t kMaxDays = 10'000 * 366;
constexpr int64_t kMaxIntervalMicros = kMaxDays * kMicrosPerDay;

Error FieldOutOfRange(std::string_view field, Int128 value, int64_t limit) {
  return error::InvalidQuery("Interval field {} '{}' is out of range {} to {}", field, value,
                             -limit, limit);
}

bool Exceeds(Int128 value, int64_t limit) { return value > limit || value < -limit; }

}  // namespace

Checked<Interval> MakeInterval(Int128 months, Int128 days, Int128 micros) {
  if (Exceeds(months, kMaxMonths)) return FieldOutOfRange("months", months, kMaxMonths);
  if (Exceeds(days, kMaxDays)) return FieldOutOfRange("days", days, kMaxDays);
  if (Exceeds(micros, kMaxIntervalMicros)) {
    return FieldOutOfRange("micros", micros, kMaxIntervalMicros);
  }
  return Interval{static_cast<int32_t>(months), static_cast<int32_t>(days),
                  static_cast<int64_t>(micros)};
}

Checked<Interval> MakeInterval(Int128 count, DatePart part) {
  if (part < DatePart::kDay) return MakeInterval(0, 0, count * MicrosIn(part));
  if (part == DatePart::kDay) return MakeInterval(0, count, 0);
  if (part == DatePart::kWeek) return MakeInterval(0, count * 7, 0);
  if (MonthsIn(part) != 0) return MakeInterval(count * MonthsIn(part), 0, 0);
  return error::InvalidQuery("Unsupported interval datetime field {}", DatePartName(part));
}

}  // namespace dremlin
