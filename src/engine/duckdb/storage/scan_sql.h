// The engine's SQL for reading stored rows.
#pragma once

#include <string>

#include "engine/duckdb/lowering.h"
#include "engine/duckdb/storage/connection.h"
#include "engine/duckdb/storage/conversion.h"
#include "engine/duckdb/storage/stored_source.h"

namespace dremlin::storage {

// Lowers plans whose scans read a StoredSource. It must outlive the statements that hold its SQL.
class StoredLowering {
 public:
  explicit StoredLowering(Connection& connection);

  std::string Select(const sql::plan::Query& query) { return lowering_.Select(query); }
  // Whether any SELECT so far reads those rows.
  bool HasScanned(int64_t storage_id) const { return scanned_.contains(storage_id); }
  // An expression for the value of `from` as `to` stores it.
  std::string Converted(std::string value, const Field& from, const Field& to);
  // An expression that runs a kernel whose first argument is the address of `state`.
  std::string Call(void (*kernel)(const functions::KernelCall&), const void* state,
                   const Type& result, std::vector<engine::Lowering::Argument> arguments);

 private:
  std::string ScanSql(const sql::plan::Scan& scan);
  std::string SliceSql(const sql::plan::Scan& scan, const StoredSource& source,
                       const TableSlice& slice);
  std::string ColumnSql(const Field& field, const Table& table);
  std::string PseudocolumnSql(Pseudocolumn pseudocolumn, const TableSlice& slice);
  std::string CurrentRows(const StoredRows& stored);
  std::string ChangedRows(const StoredRows& stored, const StoredSource::History& history);
  std::string SampleCondition(const std::string& rows, double percent);

  Connection& connection_;
  engine::Lowering lowering_;
  std::deque<Conversion> conversions_;
  std::set<int64_t> scanned_;
};

// The state that StoredLowering::Call gave a kernel.
template <typename State>
State& StateOf(const functions::KernelCall& call) {
  return *std::bit_cast<State*>(call.arguments[0].Get<int64_t>(0));
}

// `partitions` are in order, and not empty.
std::string PartitionCondition(const std::vector<PartitionKey>& partitions);

}  // namespace dremlin::storage
