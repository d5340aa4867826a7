// The database's work in the background: it writes job records, removes what has expired, gives
// back the space of what time travel no longer needs, and sorts and checkpoints when all is quiet.
#pragma once

#include <stop_token>
#include <thread>
#include <unordered_set>

#include "engine/duckdb/storage/database.h"

namespace dremlin::storage {

class Upkeep {
 public:
  explicit Upkeep(Database& database);
  // Writes what is still queued.
  ~Upkeep();

 private:
  void Loop(const std::stop_token& stop);
  void WriteJobs();
  void ForgetRetired();
  void FindUnusedRows();
  void DropReleasedRows();
  void CompactIfWorthwhile();
  void RemoveExpired(const std::stop_token& stop);
  void TrimHistory(const std::stop_token& stop);
  void TidyIfIdle(const std::stop_token& stop);
  void SortIfScattered(const TablePtr& table, const std::stop_token& stop);

  Database& database_;
  // Taken from the database, and kept here until their commit succeeds.
  std::vector<Retired> forgotten_;
  std::unordered_set<int64_t> unused_;
  int64_t tidied_micros_ = 0;  // The last commit before the last tidying.
  int64_t start_micros_;
  std::jthread thread_;
};

}  // namespace dremlin::storage
