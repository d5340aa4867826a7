#include "engine/duckdb/storage/few_changes.h"

#include "engine/duckdb/storage/few_rows.h"
#include "engine/duckdb/storage/layout.h"
#include "engine/duckdb/storage/plain_scan.h"
#include "engine/duckdb/storage/stored_source.h"
#include "sql/plan/table_reads.h"

namespace dremlin::storage {
namespace {

constexpr size_t kMaxHeldBytes = size_t{16} << 20;

bool IsSmall(const sql::plan::TableRead& read) {
  const sql::plan::TableSource& source = *read.scan->source;
  if (source.rows) return source.rows->EstimatedRows() <= kFewRows;
  int64_t rows = 0;
  for (const TableSlice& slice : static_cast<const StoredSource&>(source).slices)
    rows += slice.table->RowCount();
  return std::cmp_less_equal(rows, kFewRows);
}

std::shared_ptr<const Batch> Chosen(std::span<const ColumnView> columns,
                                    const std::vector<Type>& types,
                                    const std::vector<size_t>& rows) {
  auto batch = std::make_shared<Batch>(types, rows.size());
  for (size_t i = 0; i < columns.size(); ++i) {
    for (size_t row = 0; row < rows.size(); ++row) {
      batch->writer(i).Copy(row, {columns[i], rows[row]});
    }
  }
  batch->Finish(rows.size());
  return batch;
}

}  // namespace

// The history must also get any dropped column, whose type only the engine still knows.
bool PromisesFewChanges(const Table& table, const sql::plan::Query& changes) {
  return std::cmp_equal(table.next_column_id, table.schema.size()) &&
         std::cmp_less_equal(table.RowCount(), kFewRows) &&
         std::ranges::all_of(sql::plan::TableReads(changes), IsSmall);
}

std::shared_ptr<const RowSource> SelectFewChanges(Connection& connection, const std::string& select,
                                                  const std::vector<Type>& types,
                                                  ChangeTally& changes) {
  std::vector<std::shared_ptr<const Batch>> batches;
  size_t held_rows = 0;
  size_t held_bytes = 0;
  const auto fits = [&] { return held_rows <= kFewRows && held_bytes <= kMaxHeldBytes; };
  // To stop the statement early would undo the connection's transaction.
  connection.Select(select, types, [&](std::span<const ColumnView> columns, size_t rows) {
    if (!fits()) return;
    changes.Note(columns[0], columns[1], rows);
    std::vector<size_t> stored;
    for (size_t row = 0; row < rows; ++row) {
      if (!columns[1].Get<bool>(row)) stored.push_back(row);
    }
    if (stored.empty()) return;
    held_rows += stored.size();
    held_bytes += batches.emplace_back(Chosen(columns, types, stored))->MemoryBytes();
  });
  return fits() ? SourceOfBatches(types, std::move(batches)) : nullptr;
}

void RetireFewRows(Connection& connection, const ChangeTally& changes, RowTally& tally) {
  const Table& table = tally.table();
  const size_t count = table.schema.size();
  // The engine's rowid is read in the place where the history has d.
  auto [names, types] = StoredColumnsOf(table);
  const size_t partition = count + 1;
  const size_t id = count + 2;
  names.emplace_back("rowid");
  types.emplace_back(kInt64);
  std::vector<std::string> history_names = names;
  history_names.back() = "d";
  const std::string history = HistoryTable(table.stored.id);
  if (!connection.HasTable(history)) connection.CreateTable(history, history_names, types);

  const auto retire = [&](std::span<const ColumnView> scanned, size_t rows) {
    std::vector<size_t> removed;
    Column removals(kInt64, rows);
    for (size_t row = 0; row < rows; ++row) {
      const ChangeTally::Fate fate = changes.FateOf(scanned[id].Get<int64_t>(row));
      if (fate == ChangeTally::kKept) continue;
      removals.Set(removed.size(), MarkOf(tally.write_id(), fate == ChangeTally::kUpdated));
      removed.push_back(row);
    }
    if (removed.empty()) return;
    const std::shared_ptr<const Batch> batch = Chosen(scanned, types, removed);
    std::vector<ColumnView> columns(batch->columns().begin(), batch->columns().end());
    tally.RemoveRows({columns[partition], {columns.data(), count}, removed.size()}, columns.back());
    columns.back() = removals.View();
    connection.Append(history, history_names, columns, removed.size());
  };
  ScanColumns(connection, RowsTable(table.stored.id), names, types, retire);
}

}  // namespace dremlin::storage
