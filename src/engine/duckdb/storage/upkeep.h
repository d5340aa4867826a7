// The database's work in the background: it writes job records, removes what has expired, and
// gives back the space of what time travel no longer needs.
#pragma once

#include <stop_token>
#include <thread>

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
  void DropReleasedRows();
  void CompactIfWorthwhile();
  void RemoveExpired(const std::stop_token& stop);
  void TrimHistory(const std::stop_token& stop);

  Database& database_;
  std::jthread thread_;
};

}  // namespace dremlin::storage
