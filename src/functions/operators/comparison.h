// SQL's comparisons on values of any type, where NULL is unknown and NaN equals nothing.
#pragma once

#include <optional>

#include "types/column_view.h"

namespace dremlin::functions {

std::optional<bool> Equal(Cell a, Cell b) noexcept;
std::optional<bool> Less(Cell a, Cell b) noexcept;
std::optional<bool> LessOrEqual(Cell a, Cell b) noexcept;

bool IsNan(Cell cell) noexcept;

}  // namespace dremlin::functions
