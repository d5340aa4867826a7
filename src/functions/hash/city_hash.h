// CityHash64 as of version 1.0.3, which is legacy SQL's HASH. Later versions give other values.
#pragma once

#include <cstdint>
#include <string_view>

namespace dremlin::functions {

int64_t CityHash(std::string_view bytes) noexcept;

}  // namespace dremlin::functions
