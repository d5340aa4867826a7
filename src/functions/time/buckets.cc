#include "base/ascii.h"
#include "functions/time/conversions.h"
#include "functions/time/declarations.h"
#include "functions/time/periods.h"

namespace dremlin::functions::times {
namespace {

constexpr Date kDefaultOrigin = StartOfYear(1950);

void CheckWidth(Interval width, TypeKind type) {
  const char* fault = nullptr;
  if (type == kTimestamp && width.months != 0) {
    fault = "bucket width INTERVAL with non-zero MONTH part";
  } else if (type == kDate && width.micros != 0) {
    fault = "bucket width INTERVAL with parts smaller than DAY";
  } else if ((width.months != 0) + (width.days != 0) + (width.micros != 0) > 1) {
    fault = "bucket width INTERVAL with mixed parts";
  } else if (width.TotalMicros() <= 0) {
    fault = "zero or negative bucket width INTERVAL";
  }
  if (fault != nullptr)
    throw error::InvalidQuery("{}_BUCKET doesn't support {}", KindName(type), fault);
}

// Buckets start on the origin's day of the month, or on the last day of a shorter month.
std::optional<Datetime> StartOfMonthBucket(Datetime value, int width, Datetime origin) {
  const int months = MonthNumber(ToCivil(DateOf(value))) - MonthNumber(ToCivil(DateOf(origin)));
  const int64_t whole = months - FloorModulo(months, width);
  const auto start = AddUnits(origin, whole, DatePart::kMonth);
  return start && *start > value ? AddUnits(origin, whole - width, DatePart::kMonth) : start;
}

Datetime StartOfBucket(Datetime value, Interval width, Datetime origin, TypeKind type) {
  CheckWidth(width, type);
  const auto start =
      width.months != 0
          ? StartOfMonthBucket(value, width.months, origin)
          : FromMicros<Datetime>(value.micros -
                                 FloorModulo(value.micros - origin.micros,
                                             static_cast<int64_t>(width.TotalMicros())));
  if (!start)
    throw error::InvalidQuery("Bucket for {} is outside of {} range", TextOf(value),
                              KindName(type));
  return *start;
}

Date DateBucket(Date date, Interval width, Date origin) {
  return DateOf(StartOfBucket(DatetimeOf(date), width, DatetimeOf(origin), kDate));
}

template <typename T>
T Bucket(T value, Interval width, T origin) {
  return {StartOfBucket({value.micros}, width, {origin.micros}, kTimeKind<T>).micros};
}

Timestamp BucketFromLocalOrigin(Timestamp timestamp, Interval width, const TimeZone& zone) {
  return Bucket(timestamp, width, zone.FromLocal(DatetimeOf(kDefaultOrigin)));
}

void DeclareBucket(Library& library, std::initializer_list<TypeKind> types) {
  const std::string_view own = KindName(*types.begin());
  Function& function = library.Scalar(
      fmt::format("{}_BUCKET", own),
      fmt::format(
          "The start of the bucket that holds the {}, counting from an origin or from 1950.",
          ToLower(own)));
  for (const TypeKind type : types) {
    if (type == kDate) {
      function
          .Signature(type, {type, kInterval, Arg(type).Default(Value::Of(type, kDefaultOrigin))})
          .Kernel<DateBucket>();
    } else if (type == kDatetime) {
      const Value origin = Value::Of(type, DatetimeOf(kDefaultOrigin));
      function.Signature(type, {type, kInterval, Arg(type).Default(origin)})
          .Kernel<Bucket<Datetime>>();
    } else {
      function.Signature(type, {type, kInterval, kSessionZone}).Kernel<BucketFromLocalOrigin>();
      function.Signature(type, {type, kInterval, type}).Kernel<Bucket<Timestamp>>();
    }
  }
}

}  // namespace

void DeclareBuckets(Library& library) {
  DeclareBucket(library, {kDate, kDatetime, kTimestamp});
  DeclareBucket(library, {kDatetime, kDate, kTimestamp});
  DeclareBucket(library, {kTimestamp, kDate, kDatetime});
}

}  // namespace dremlin::functions::times
