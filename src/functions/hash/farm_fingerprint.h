// FarmHash's Fingerprint64, whose value for an input never changes.
#pragma once

#include <cstdint>
#include <string_view>

namespace dremlin::functions {

int64_t FarmFingerprint(std::string_view bytes) noexcept;

}  // namespace dremlin::functions
