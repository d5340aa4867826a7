// The engine's tables that hold a table's rows; docs/storage-format.md describes them.
#pragma once

#include <fmt/format.h>

#include <string>

#include "catalog/stored_rows.h"

namespace dremlin::storage {

// Besides the columns of its table, a row has w (the write that added it), p (its partition) and
// r (its id). A row in the history also has d (the write that removed it).
inline std::string RowsTable(int64_t id) { return fmt::format("t{}", id); }
inline std::string HistoryTable(int64_t id) { return fmt::format("h{}", id); }
// The ids of the rows that a transaction has removed.
inline std::string RemovalsTable(int64_t id) { return fmt::format("x{}", id); }
inline std::string ColumnName(ColumnId id) { return fmt::format("c{}", id); }

// Write ids are even. What an update adds and removes is marked with the odd number before.
inline constexpr int64_t kIdStep = 2;

// A row's id is its block and its place in it. A block lies within one partition.
inline constexpr int kBlockShift = 17;
inline constexpr int64_t kRowsInBlock = 100'000;
// A transaction's own rows start here, so that their ids differ from those of committed rows.
inline constexpr int64_t kFirstPrivateBlock = int64_t{1} << 40;

}  // namespace dremlin::storage
