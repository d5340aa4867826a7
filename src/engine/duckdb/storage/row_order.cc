#include "engine/duckdb/storage/row_order.h"

#include <fmt/ranges.h>

#include <duckdb/storage/storage_info.hpp>

#include "engine/duckdb/storage/layout.h"

namespace dremlin::storage {
namespace {

constexpr int64_t kRowsInGroup = DEFAULT_ROW_GROUP_SIZE;
// A smaller table is read whole in about the time that it takes to plan a query.
constexpr int64_t kLeastGroupsWorthSorting = 4;
constexpr int64_t kToleratedScatter = 2;

}  // namespace

std::string OrderClause(const Table& table) {
  std::vector<std::string> keys;
  if (table.is_partitioned()) keys.emplace_back("p");
  for (const std::string& column : table.clustering) {
    keys.push_back(ColumnName(table.column_ids[*FindField(table.schema, column)]));
  }
  return keys.empty() ? "" : fmt::format(" ORDER BY {}", fmt::join(keys, ", "));
}

// A piece is the part of one partition in one row group. Sorted rows have the fewest.
bool IsScattered(Connection& connection, const Table& table) {
  const int64_t groups = table.RowCount() / kRowsInGroup;
  if (!table.is_partitioned() || groups < kLeastGroupsWorthSorting) return false;
  const int64_t pieces = connection.SelectNumbers(
      fmt::format("SELECT count(*) FROM (SELECT DISTINCT rowid // {}, p FROM {})", kRowsInGroup,
                  RowsTable(table.stored.id)))[0];
  return pieces > kToleratedScatter * (groups + std::ssize(table.stored.partitions()));
}

void SortRows(Connection& connection, const Table& table) {
  const std::string rows = RowsTable(table.stored.id);
  connection.Execute(
      fmt::format("CREATE OR REPLACE TABLE {0} AS SELECT * FROM {0}{1}", rows, OrderClause(table)));
}

}  // namespace dremlin::storage
