#include "catalog/partitioning.h"

#include <charconv>
#include <chrono>

#include "base/ascii.h"
#include "base/error.h"

namespace dremlin {
namespace {

namespace chrono = std::chrono;

constexpr std::array<std::string_view, 4> kUnitNames = {"HOUR", "DAY", "MONTH", "YEAR"};
// The length of a partition id for each unit: YYYYMMDDHH, less what the unit does not need.
constexpr std::array<size_t, 4> kIdLengths = {10, 8, 6, 4};

constexpr int64_t MicrosOf(chrono::year_month_day date) {
  return int64_t{chrono::sys_days(date).time_since_epoch().count()} * kMicrosPerDay;
}

// Dates outside these years have no partition of their own.
constexpr int64_t kFirstPartitioned = MicrosOf(chrono::year(1960) / 1 / 1);
constexpr int64_t kPastLastPartitioned = MicrosOf(chrono::year(2160) / 1 / 1);

int64_t FloorTo(int64_t micros, int64_t step) { return micros - (micros % step + step) % step; }

chrono::year_month_day DateOf(int64_t micros) {
  return chrono::sys_days(chrono::days(FloorTo(micros, kMicrosPerDay) / kMicrosPerDay));
}

PartitionKey TimePartition(PartitionUnit unit, int64_t micros) {
  if (micros < kFirstPartitioned || micros >= kPastLastPartitioned) return kUnpartitioned;
  if (unit == PartitionUnit::kHour) return FloorTo(micros, kMicrosPerHour);
  if (unit == PartitionUnit::kDay) return FloorTo(micros, kMicrosPerDay);
  const chrono::year_month_day date = DateOf(micros);
  return MicrosOf(date.year() / (unit == PartitionUnit::kYear ? chrono::January : date.month()) /
                  1);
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
  const auto date = chrono::year(static_cast<int>(digits / 1'000'000)) /
                    static_cast<int>(digits / 10'000 % 100) / static_cast<int>(digits / 100 % 100);
  if (!date.ok()) return kUnpartitioned;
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
  return MicrosOf(DateOf(key) + chrono::months(unit == PartitionUnit::kYear ? 12 : 1));
}

std::string PartitionId(const Partitioning& partitioning, PartitionKey key) {
  if (key == kNullPartition) return "__NULL__";
  if (key == kUnpartitioned) return "__UNPARTITIONED__";
  const auto* time = std::get_if<TimePartitioning>(&partitioning);
  if (time == nullptr) return std::to_string(key);
  const chrono::year_month_day date = DateOf(key);
  return fmt::format("{:04}{:02}{:02}{:02}", int{date.year()}, unsigned{date.month()},
                     unsigned{date.day()}, (key - MicrosOf(date)) / kMicrosPerHour)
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
