// How a table's rows are divided into partitions, and how those are numbered and named.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "types/column_view.h"

namespace dremlin {

enum class PartitionUnit { kHour, kDay, kMonth, kYear };

// "HOUR", "DAY", "MONTH" or "YEAR".
std::string_view PartitionUnitName(PartitionUnit unit);
std::optional<PartitionUnit> PartitionUnitNamed(std::string_view name);

struct TimePartitioning {
  PartitionUnit unit = PartitionUnit::kDay;
  std::string column;  // Empty for ingestion time.
  bool operator==(const TimePartitioning&) const = default;
};

struct RangePartitioning {
  std::string column;
  int64_t start = 0;
  int64_t end = 0;
  int64_t interval = 1;
  bool operator==(const RangePartitioning&) const = default;
};

using Partitioning = std::variant<std::monostate, TimePartitioning, RangePartitioning>;

// Empty if there is no partitioning, or it is by ingestion time.
std::string_view PartitionColumn(const Partitioning& partitioning);
bool IsByIngestionTime(const Partitioning& partitioning);

// The least value in a partition: microseconds since 1970, or the start of an integer range.
using PartitionKey = int64_t;
// NULL values, and every row of a table without partitions.
inline constexpr PartitionKey kNullPartition = std::numeric_limits<int64_t>::max();
// Values outside the allowed range.
inline constexpr PartitionKey kUnpartitioned = kNullPartition - 1;

// `value` is of the partition column, or a TIMESTAMP for ingestion time.
PartitionKey PartitionOf(const Partitioning& partitioning, Cell value);
// The least value past an ordinary partition.
int64_t PartitionEnd(const Partitioning& partitioning, PartitionKey key);

// "20260131", "30", "__NULL__" and so on, as in a decorator.
std::string PartitionId(const Partitioning& partitioning, PartitionKey key);
// Throws if the id does not fit the partitioning.
PartitionKey ParsePartitionId(const Partitioning& partitioning, std::string_view id);

}  // namespace dremlin
