#include "types/column_view.h"

#include <cmath>

namespace dremlin {
namespace {

bool HasParts(const Type& type) { return type.is(kArray) || type.is(kStruct) || type.is(kRange); }

template <typename T>
void AppendBytesOf(std::string& key, const T& value) {
  key.append(reinterpret_cast<const char*>(&value), sizeof value);
}

}  // namespace

std::weak_ordering Compare(Cell a, Cell b) {
  if (a.is_null() || b.is_null()) return b.is_null() <=> a.is_null();
  if (HasParts(a.type())) {
    for (size_t i = 0; i < std::min(a.size(), b.size()); ++i) {
      if (const auto order = Compare(a[i], b[i]); order != 0) return order;
    }
    return a.size() <=> b.size();
  }
  return VisitScalarType(a.type(), [&]<typename T>(const T&) -> std::weak_ordering {
    if constexpr (std::is_same_v<T, double>) {
      const double x = a.As<double>();
      const double y = b.As<double>();
      if (std::isnan(x) || std::isnan(y)) return std::isnan(y) <=> std::isnan(x);
      return std::weak_order(x, y);
    } else if constexpr (kIsRange<T>) {
      return std::weak_ordering::equivalent;  // Compared as parts, above.
    } else {
      return a.As<T>() <=> b.As<T>();
    }
  });
}

void AppendGroupingKey(std::string& key, Cell cell) {
  key += static_cast<char>(cell.is_null());
  if (cell.is_null()) return;
  if (HasParts(cell.type())) {
    AppendBytesOf(key, cell.size());
    for (size_t i = 0; i < cell.size(); ++i) AppendGroupingKey(key, cell[i]);
    return;
  }
  VisitScalarType(cell.type(), [&]<typename T>(const T&) {
    const T value = cell.As<T>();
    if constexpr (std::is_same_v<T, std::string_view>) {
      AppendBytesOf(key, value.size());
      key += value;
    } else if constexpr (std::is_same_v<T, double>) {
      AppendBytesOf(key, std::isnan(value) ? double{NAN} : value + 0.0);  // -0.0 + 0.0 is 0.0.
    } else if constexpr (std::is_same_v<T, Interval>) {
      AppendBytesOf(key, value.TotalMicros());
    } else {
      AppendBytesOf(key, value);
    }
  });
}

}  // namespace dremlin
