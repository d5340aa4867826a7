// Keeps loads, exports and long reads from filling the memory that the engine may use.
#pragma once

#include <memory>
#include <string>

#include "engine/duckdb/execution.h"

namespace duckdb {
class DuckDB;
struct DBConfig;
}  // namespace duckdb

namespace dremlin::storage {

// The engine keeps each block that it reads or writes until its memory limit is reached, which does
// nothing for rows that pass through once. While a BulkMove exists in the process, new memory past
// a bound takes the place of the oldest. Nothing fails for it: what cannot give way, stays.
class BulkMove {
 public:
  // Only cached blocks of the file give way to a read. A write also spills, since it may sort.
  enum Kind { kRead, kWrite };

  explicit BulkMove(Kind kind);
  BulkMove(const BulkMove&) = delete;
  BulkMove& operator=(const BulkMove&) = delete;
  ~BulkMove();

 private:
  Kind kind_;
};

// Passes rows on. Once they are too many for an analysis, it is a BulkMove for the rest of its
// life.
engine::RowConsumer InBulkOnceLong(const engine::RowConsumer& consume);

// Opens a database file whose memory heeds BulkMove.
std::unique_ptr<duckdb::DuckDB> OpenFrugally(const std::string& path, duckdb::DBConfig& config);
// Frees the cached blocks of such a file that nothing is reading.
void ForgetFileBlocks(duckdb::DuckDB& database);

}  // namespace dremlin::storage
