// The engine's tables that hold a table's rows; docs/storage-format.md describes them.
#pragma once

#include <fmt/format.h>

#include <string>

#include "catalog/table.h"

namespace dremlin::storage {

// Besides the columns of its table, a row has w (the write that added it), p (its partition) and
// r (its id). A row in the history also has d (the write that removed it).
inline std::string RowsTable(int64_t id) { return fmt::format("t{}", id); }
inline std::string HistoryTable(int64_t id) { return fmt::format("h{}", id); }
// The ids of the rows that a transaction has removed.
inline std::string RemovalsTable(int64_t id) { return fmt::format("x{}", id); }
inline std::string ColumnName(ColumnId id) { return fmt::format("c{}", id); }

struct StoredColumns {
  std::vector<std::string> names;
  std::vector<Type> types;
};

// The table's own columns, and then w, p and r.
inline StoredColumns StoredColumnsOf(const Table& table) {
  StoredColumns columns{.types = TypesOf(table.schema)};
  for (const ColumnId id : table.column_ids) columns.names.push_back(ColumnName(id));
  columns.names.insert(columns.names.end(), {"w", "p", "r"});
  columns.types.resize(columns.names.size(), kInt64);
  return columns;
}

// The first column of a change set: the id of the row that is changed, or NULL for a new one.
inline constexpr const char* kChangedRowColumn = "$row";
// A stored row has no ingestion time if it is in __UNPARTITIONED__, where this one keeps it.
inline constexpr int64_t kMicrosOfNoPartition = -3'000'000'000'000'000;

// Write ids are even. What an update adds and removes is marked with the odd number before.
inline constexpr int64_t kIdStep = 2;
inline int64_t MarkOf(int64_t write_id, bool is_update) {
  return is_update ? write_id - 1 : write_id;
}

// A row's id is its block and its place in it. A block lies within one partition.
inline constexpr int kBlockShift = 17;
inline constexpr int64_t kRowsInBlock = 100'000;
inline size_t PlaceInBlock(int64_t row_id) { return row_id & ((int64_t{1} << kBlockShift) - 1); }
// A transaction's own rows start here, so that their ids differ from those of committed rows.
inline constexpr int64_t kFirstPrivateBlock = int64_t{1} << 40;

}  // namespace dremlin::storage
