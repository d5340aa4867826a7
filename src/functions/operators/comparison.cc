#include "functions/operators/comparison.h"

#include <cmath>

namespace dremlin::functions {

bool IsNan(Cell cell) noexcept {
  return cell.type().is(kFloat64) && !cell.is_null() && std::isnan(cell.As<double>());
}

std::optional<bool> Equal(Cell a, Cell b) noexcept {
  if (a.is_null() || b.is_null()) return std::nullopt;
  if (!a.type().is(kStruct)) return !IsNan(a) && Compare(a, b) == 0;
  std::optional<bool> all_equal = true;
  for (size_t i = 0; i < a.size(); ++i) {
    const std::optional<bool> equal = Equal(a[i], b[i]);
    if (equal == false) return false;
    if (!equal) all_equal.reset();
  }
  return all_equal;
}

std::optional<bool> Less(Cell a, Cell b) noexcept {
  if (a.is_null() || b.is_null()) return std::nullopt;
  return !IsNan(a) && Compare(a, b) < 0;
}

std::optional<bool> LessOrEqual(Cell a, Cell b) noexcept {
  if (a.is_null() || b.is_null()) return std::nullopt;
  return !IsNan(a) && Compare(a, b) <= 0;
}

}  // namespace dremlin::functions
