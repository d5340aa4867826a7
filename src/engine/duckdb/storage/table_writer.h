// Adds rows to a table and removes them, within a Change.
#pragma once

#include <optional>
#include <string>

#include "engine/duckdb/storage/change.h"
#include "engine/duckdb/storage/change_tally.h"
#include "engine/duckdb/storage/row_tally.h"
#include "engine/duckdb/storage/scan_sql.h"

namespace dremlin::storage {

// A query, and the fields that its columns are.
struct Rows {
  Schema schema;
  sql::plan::Query query;
};

// What a transaction has done to a table. Both parts only grow, and no one else sees them.
// An added row that is an update of a committed one has that row's id, negated, as its write.
struct PrivateRows {
  Table added;              // The table's definition, with only the rows that were added.
  int64_t removals_id = 0;  // Names the ids of removed rows, which may be added ones; 0 if none.
};

// It updates `table.stored`, after which the caller puts the table.
class TableWriter {
 public:
  TableWriter(Change& change, Table& table);
  // Writes to a transaction's private rows instead.
  TableWriter(Change& change, PrivateRows& rows);

  // Columns are matched by name, and missing ones are NULL. A column named _PARTITIONTIME gives the
  // ingestion time. With `partition`, all rows must belong to it.
  RowCounts Insert(const Rows& rows, std::optional<PartitionKey> partition = std::nullopt);
  // Applies a change set, as sql::AnalyzeDml describes it. If it deletes nothing, `unassigned` may
  // name the places of columns that no update changes, which then need not be read twice.
  ChangeCounts Apply(const sql::plan::Query& changes, const std::vector<size_t>& unassigned = {});
  // The same for one that only inserts, which needs no second pass.
  ChangeCounts ApplyInserts(sql::plan::Query changes);
  // Makes a transaction's work on this table its own.
  void Merge(const PrivateRows& rows);
  void RemovePartitions(const std::vector<PartitionKey>& partitions);
  // Brings the stored rows into the shape of the table's schema, which was that of `before`.
  void FollowSchema(const TablePtr& before);

 private:
  Schema ChangeSetSchema() const;
  void CreateRowsTable();
  std::string PartitionSql(const Schema& schema, const std::vector<std::string>& values,
                           RowTally& tally);
  RowCounts AddRows(std::optional<PartitionKey> partition,
                    const std::function<void(RowTally&)>& add);
  void RunInsert(const std::string& select, const Schema& schema, RowTally& tally,
                 std::string_view mark);
  RowCounts InsertSelect(const std::string& select, const Schema& schema,
                         std::optional<PartitionKey> partition, std::string_view mark = "");
  std::string TallySql(void (*kernel)(const functions::KernelCall&), RowTally& tally,
                       std::string number);
  void RemoveRows(const std::function<void(RowTally&)>& retire);
  void RemoveSelected(const std::string& select, std::string_view is_update = "");
  std::string RowsWhere(const std::string& condition) const;
  std::optional<ChangeCounts> ApplyFew(const sql::plan::Query& changes);
  void RemoveChanged(const ChangeTally& changes, const std::vector<size_t>& unassigned);
  void RemovePrivately();
  void InsertChanged(const ChangeTally& changes);
  std::string MarkSql(std::string_view is_update);

  Change& change_;
  Connection& connection_;
  Table& table_;
  PrivateRows* private_rows_ = nullptr;
  StoredLowering lowering_;
};

// The slices as rows for another table, with their ingestion times if they have them.
Rows RowsOf(const Table& definition, std::vector<TableSlice> slices);

}  // namespace dremlin::storage
