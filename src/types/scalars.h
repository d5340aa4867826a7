// The plain values of GoogleSQL's scalar types. BOOL, INT64 and FLOAT64 are bool, int64_t and
// double; STRING, BYTES, JSON (canonical text) and GEOGRAPHY (encoded) are std::string_view.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>

namespace dremlin {

using Int128 = __int128;
using Uint128 = unsigned __int128;

inline constexpr int64_t kMicrosPerSecond = 1'000'000;
inline constexpr int64_t kMicrosPerMinute = 60 * kMicrosPerSecond;
inline constexpr int64_t kMicrosPerHour = 60 * kMicrosPerMinute;
inline constexpr int64_t kMicrosPerDay = 24 * kMicrosPerHour;

struct Date {
  int32_t days = 0;  // Since 1970-01-01.
  auto operator<=>(const Date&) const = default;
};

struct Time {
  int64_t micros = 0;  // Since midnight.
  auto operator<=>(const Time&) const = default;
};

struct Datetime {
  int64_t micros = 0;  // Since 1970-01-01 00:00:00.
  auto operator<=>(const Datetime&) const = default;
};

struct Timestamp {
  int64_t micros = 0;  // Since 1970-01-01 00:00:00 UTC.
  auto operator<=>(const Timestamp&) const = default;
};

struct Interval {
  int32_t months = 0;
  int32_t days = 0;
  int64_t micros = 0;

  // Intervals compare as if each month had 30 days.
  Int128 TotalMicros() const { return (Int128{months} * 30 + days) * kMicrosPerDay + micros; }
  auto operator<=>(const Interval& other) const { return TotalMicros() <=> other.TotalMicros(); }
  bool operator==(const Interval& other) const { return TotalMicros() == other.TotalMicros(); }
};

// The number times 10^9. It is kept as two words because columns align to only 8 bytes.
class Numeric {
 public:
  constexpr Numeric() = default;
  static constexpr Numeric FromScaled(Int128 scaled) {
    Numeric number;
    number.low_ = static_cast<uint64_t>(scaled);
    number.high_ = static_cast<int64_t>(scaled >> 64);
    return number;
  }

  constexpr Int128 scaled() const { return Int128{high_} << 64 | low_; }
  constexpr auto operator<=>(const Numeric& other) const { return scaled() <=> other.scaled(); }
  bool operator==(const Numeric&) const = default;

 private:
  uint64_t low_ = 0;
  int64_t high_ = 0;
};

struct BigNumeric {
  std::array<uint64_t, 4> words{};  // The number times 10^38: two's complement, low word first.

  std::strong_ordering operator<=>(const BigNumeric& other) const {
    if (words[3] != other.words[3]) {
      return static_cast<int64_t>(words[3]) <=> static_cast<int64_t>(other.words[3]);
    }
    return std::array{words[2], words[1], words[0]} <=>
           std::array{other.words[2], other.words[1], other.words[0]};
  }
  bool operator==(const BigNumeric&) const = default;
};

// T is Date, Datetime or Timestamp. An absent bound is UNBOUNDED.
template <typename T>
struct Range {
  std::optional<T> start;
  std::optional<T> end;
  bool operator==(const Range&) const = default;
};

}  // namespace dremlin
