// The limits of pipelines.
#pragma once

#include "base/limits.h"

namespace dremlin::limits {

inline constexpr size_t kMaxProjectFiles = 50'000;
inline constexpr size_t kMaxProjectFileBytes = 16 * kMebibyte;
inline constexpr size_t kMaxGraphBytes = 128 * kMebibyte;
inline constexpr size_t kMaxPipelineNameLength = 100;
inline constexpr size_t kMaxKeptRuns = 1'000;
inline constexpr size_t kMaxShownRows = 20;  // Of a failed assertion or test.

}  // namespace dremlin::limits
