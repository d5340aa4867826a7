#include "catalog/partitioning.h"

#include <charconv>

#include "base/ascii.h"
#include "base/error.h"
#include "types/calendar.h"

namespace dremlin {
namespace {

constexpr std::array<std::string_view, 4> kUnitNames = {"HOUR", "DAY", "MONTH", "YEAR"};
// The length of a partition id for each unit: YYYYMMDDHH, less what the unit does not need.
constexpr std::array<size_t, 4> kIdLengths = {10, 8, 6, 4};

constexpr int64_t MicrosOf(CivilDate date) { return DatetimeOf(FromCivil(date)).micros; }
CivilDate CivilDateOf(int64_t micros) { return ToCivil(DateOf(Datetime{micros})); }

// Dates outside these years have no partition of their own.
constexpr int64_t kFirstPartitioned = MicrosOf({1960, 1, 1});
constexpr int64_t kPastLastPartitioned = MicrosOf({2160, 1, 1});

PartitionKey TimePartition(PartitionUnit unit, int64_t micros) {
  if (micros < kFirstPartitioned || micros >= kPastLastPartitioned) return kUnpartitioned;
  if (unit == PartitionUnit::kHour) return micros - FloorModulo(micros, kMicrosPerHour);
  if (unit == PartitionUnit::kDay) return micros - FloorModulo(micros, kMicrosPerDay);
  const CivilDate date = CivilDateOf(micros);
  return MicrosOf({date.year, unit == PartitionUnit::kYear ? 1 : date.month, 1});
}

PartitionKey RangePartition(const RangePartitioning& range, int64_t value) {
  if (value < range.start || value >= range.end) return kUnpartitioned;
  return static_cast<int64_t>(value - (Int128{value} - range.start) % range.interval);
}

std::optional<int64_t> WholeNumber(std::string_view text) {
  int64_t number = 0;
  const auto [end, status] = std::from_chars(text.begin(), text.end(), number);
  return status == std::errc{} && end == text.end() ? std::optional(number) : std::nullopt;
}

// The partition near the one that the id names; the caller checks that they are the same.
PartitionKey NearestPartition(const Partitioning& partitioning, std::string_view id) {
  if (const auto* range = std::get_if<RangePartitioning>(&partitioning)) {
    return RangePartition(*range, WholeNumber(id).value_or(range->end));
  }
  std::string full = "0000010100";
  full.replace(0, id.size(), id);
  const int64_t digits = WholeNumber(std::string_view(full).substr(0, 10)).value_or(0);
  const CivilDate date{static_cast<int>(digits / 1'000'000),
                       static_cast<int>(digits / 10'000 % 100),
                       static_cast<int>(digits / 100 % 100)};
  if (!IsDayOfMonth(date.year, date.month, date.day)) return kUnpartitioned;
  return TimePartition(std::get<TimePartitioning>(partitioning).unit,
                       MicrosOf(date) + digits % 100 * kMicrosPerHour);
}

}  // namespace

std::string_view PartitionUnitName(PartitionUnit unit) {
  return kUnitNames[static_cast<size_t>(unit)];
}

std::optional<PartitionUnit> PartitionUnitNamed(std::string_view name) {
  for (size_t i = 0; i < kUnitNames.size(); ++i) {
    if (EqualsIgnoreCase(kUnitNames[i], name)) return static_cast<PartitionUnit>(i);
  }
  return std::nullopt;
}

std::string_view PartitionColumn(const Partitioning& partitioning) {
  if (const auto* time = std::get_if<TimePartitioning>(&partitioning)) return time->column;
  if (const auto* range = std::get_if<RangePartitioning>(&partitioning)) return range->column;
  return {};
}

bool IsByIngestionTime(const Partitioning& partitioning) {
  const auto* time = std::get_if<TimePartitioning>(&partitioning);
  return time != nullptr && time->column.empty();
}

PartitionKey PartitionOf(const Partitioning& partitioning, Cell value) {
  if (value.is_null()) return kNullPartition;
  if (const auto* time = std::get_if<TimePartitioning>(&partitioning)) {
    return TimePartition(time->unit, value.type().is(kDate) ? value.As<Date>().days * kMicrosPerDay
                                                            : value.As<int64_t>());
  }
  const auto* range = std::get_if<RangePartitioning>(&partitioning);
  return range != nullptr ? RangePartition(*range, value.As<int64_t>()) : kNullPartition;
}

int64_t PartitionEnd(const Partitioning& partitioning, PartitionKey key) {
  if (const auto* range = std::get_if<RangePartitioning>(&partitioning)) {
    return static_cast<int64_t>(std::min<Int128>(Int128{key} + range->interval, range->end));
  }
  const PartitionUnit unit = std::get<TimePartitioning>(partitioning).unit;
  if (unit == PartitionUnit::kHour) return key + kMicrosPerHour;
  if (unit == PartitionUnit::kDay) return key + kMicrosPerDay;
  const CivilDate date = CivilDateOf(key);
  if (unit == PartitionUnit::kYear) return MicrosOf({date.year + 1, 1, 1});
  return key + DaysInMonth(date.year, date.month) * kMicrosPerDay;
}

std::string PartitionId(const Partitioning& partitioning, PartitionKey key) {
  if (key == kNullPartition) return "__NULL__";
  if (key == kUnpartitioned) return "__UNPARTITIONED__";
  const auto* time = std::get_if<TimePartitioning>(&partitioning);
  if (time == nullptr) return std::to_string(key);
  const CivilDate date = CivilDateOf(key);
  return fmt::format("{:04}{:02}{:02}{:02}", date.year, date.month, date.day,
                     (key - MicrosOf(date)) / kMicrosPerHour)
      .substr(0, kIdLengths[static_cast<size_t>(time->unit)]);
}

PartitionKey ParsePartitionId(const Partitioning& partitioning, std::string_view id) {
  if (partitioning.index() == 0) {
    throw error::Invalid("Cannot use the partition decorator ${}: the table is not partitioned",
                         id);
  }
  for (const PartitionKey key :
       {kNullPartition, kUnpartitioned, NearestPartition(partitioning, id)}) {
    if (PartitionId(partitioning, key) == id) return key;
  }
  throw error::Invalid("Invalid partition decorator ${}: it does not fit the table's partitioning",
                       id);
}

}  // namespace dremlin
