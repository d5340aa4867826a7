// How one value lies in a column. This is DuckDB's vector layout, so kernels, file readers and
// the REST encoder work on the engine's memory with no conversion.
//
// BIGNUMERIC is a 32-byte string that sorts as the numbers do. An ARRAY is a slice of one child
// column. A STRUCT has a child column for each field, and a RANGE one for each bound.
#pragma once

#include <bit>
#include <cstring>
#include <limits>
#include <string_view>

#include "types/scalars.h"
#include "types/type.h"

namespace dremlin {

// A string of up to 12 bytes in place; a longer one as its first 4 bytes and a pointer.
class StringSlot {
 public:
  static constexpr size_t kMaxInlineBytes = 12;

  // A longer text must outlive the slot.
  explicit StringSlot(std::string_view text) : size_(static_cast<uint32_t>(text.size())) {
    const char* pointer = text.data();
    if (text.size() <= kMaxInlineBytes) {
      text.copy(bytes_.data(), text.size());
    } else {
      std::memcpy(bytes_.data(), pointer, kPrefixBytes);
      std::memcpy(bytes_.data() + kPrefixBytes, static_cast<void*>(&pointer), sizeof pointer);
    }
  }

  std::string_view view() const {
    const char* pointer = bytes_.data();
    if (size_ > kMaxInlineBytes) {
      std::memcpy(static_cast<void*>(&pointer), bytes_.data() + kPrefixBytes, sizeof pointer);
    }
    return {pointer, size_};
  }

 private:
  static constexpr size_t kPrefixBytes = 4;

  uint32_t size_;
  std::array<char, kMaxInlineBytes> bytes_{};
};

struct ArraySlot {
  uint64_t offset;
  uint64_t size;
};

// The bytes that one row takes in a column's own data; 0 for STRUCT and RANGE.
size_t SlotBytes(TypeKind kind);
bool HasStringSlots(TypeKind kind);
// The types of a column's child columns.
std::vector<Type> ChildTypes(const Type& type);

using SortableBigNumeric = std::array<char, sizeof(BigNumeric)>;
SortableBigNumeric ToSortable(const BigNumeric& number);
BigNumeric FromSortable(std::string_view bytes);

// What a RANGE stores for UNBOUNDED, so that ranges sort as plain pairs.
template <typename T>
inline constexpr T kUnboundedEnd = {std::numeric_limits<int64_t>::max()};
template <typename T>
inline constexpr T kUnboundedStart = {-std::numeric_limits<int64_t>::max()};
template <>
inline constexpr Date kUnboundedEnd<Date> = {std::numeric_limits<int32_t>::max()};
template <>
inline constexpr Date kUnboundedStart<Date> = {-std::numeric_limits<int32_t>::max()};

template <typename T>
inline constexpr bool kIsRange = false;
template <typename T>
inline constexpr bool kIsRange<Range<T>> = true;

// Calls `visit` with a default value of the C++ type that holds a type other than ARRAY or STRUCT.
template <typename Visitor>
decltype(auto) VisitScalarType(const Type& type, Visitor&& visit) {
  switch (type.kind()) {
    case kBool:
      return visit(bool{});
    case kInt64:
      return visit(int64_t{});
    case kNumeric:
      return visit(Numeric{});
    case kBigNumeric:
      return visit(BigNumeric{});
    case kFloat64:
      return visit(double{});
    case kDate:
      return visit(Date{});
    case kTime:
      return visit(Time{});
    case kDatetime:
      return visit(Datetime{});
    case kTimestamp:
      return visit(Timestamp{});
    case kInterval:
      return visit(Interval{});
    case kRange:
      if (type.element().is(kDate)) return visit(Range<Date>{});
      if (type.element().is(kDatetime)) return visit(Range<Datetime>{});
      return visit(Range<Timestamp>{});
    default:
      return visit(std::string_view{});
  }
}

}  // namespace dremlin
