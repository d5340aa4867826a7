// BigQuery's size limits, and Dremlin's own where BigQuery states no number.
#pragma once

#include <cstddef>

namespace dremlin::limits {

inline constexpr size_t kMebibyte = size_t{1} << 20;

inline constexpr size_t kMaxQueryBytes = kMebibyte;
inline constexpr size_t kMaxViewBytes = size_t{256} * 1024;
inline constexpr size_t kMaxQueryParameters = 10'000;
inline constexpr int kMaxQueryNesting = 1'000;
inline constexpr int kMaxViewNesting = 16;
inline constexpr int kMaxRoutineNesting = 16;
inline constexpr size_t kMaxExpansions = 20'000;  // Uses of views and SQL functions in a query.
inline constexpr int kMaxScriptNesting = 50;
inline constexpr int kMaxRecursiveIterations = 500;
inline constexpr size_t kMaxGroupingSets = 4'096;

inline constexpr size_t kMaxRequestBytes = 10 * kMebibyte;
inline constexpr size_t kMaxHeaderBytes = size_t{16} * 1024;
inline constexpr size_t kMaxPageBytes = 20 * kMebibyte;
inline constexpr size_t kMaxPageRows = 100'000;
inline constexpr size_t kMaxInsertAllRows = 50'000;
inline constexpr size_t kMaxInsertIdLength = 128;
inline constexpr size_t kMaxSourceUris = 10'000;

inline constexpr size_t kMaxColumns = 10'000;
inline constexpr size_t kMaxColumnNameLength = 300;
inline constexpr int kMaxRecordDepth = 15;
inline constexpr int kMaxJsonDepth = 500;
inline constexpr size_t kMaxRowBytes = 100 * kMebibyte;
inline constexpr size_t kMaxGeneratedElements = size_t{1} << 20;
inline constexpr size_t kMaxPartitions = 10'000;
inline constexpr size_t kMaxPartitionsPerJob = 4'000;

inline constexpr size_t kMaxCodeFiles = 50;
inline constexpr size_t kMaxCodeFileBytes = kMebibyte;
inline constexpr size_t kMaxInlineCodeBytes = size_t{32} * 1024;
inline constexpr size_t kMaxLegacyCodeBytes = 5 * kMebibyte;
inline constexpr size_t kMaxJavaScriptArguments = 256;
inline constexpr size_t kMaxJavaScriptRowBytes = 5 * kMebibyte;  // Of output.
inline constexpr size_t kMaxJavaScriptMemory = 512 * kMebibyte;  // Of one worker.
inline constexpr int kMaxJavaScriptSeconds = 300;                // Of one batch of rows.

}  // namespace dremlin::limits
