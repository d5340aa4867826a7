// One opening of the database file. After a write has failed, what the engine has in memory may
// differ from the disk, so it is given up for a new opening.
#pragma once

#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "engine/duckdb/storage/database_file.h"

namespace dremlin::storage {

class FencedFiles;

// Safe to use from many threads.
class EngineInstance {
 public:
  // Recovers from any crash. No two instances of one process may have the same `number`.
  EngineInstance(const FileOptions& options, int number);
  ~EngineInstance();

  std::unique_ptr<duckdb::Connection> TakeConnection();
  // Only one with no transaction.
  void GiveBack(std::unique_ptr<duckdb::Connection> connection);

  // Why it takes no more writes. In memory there is nothing to go back to, so it never fails.
  std::optional<Error> failure() const;
  void Fail(const Error& cause);
  // After a failure, lets go of the files. Queries that still run on it fail.
  void Abandon();

  void AwaitDisk();
  int64_t LogBytes() const;
  // Whether a snapshot from before the last commit is in use, which keeps deleted rows in the file.
  bool HasOldSnapshots() const;
  // Moves the log into the file, unless a change of the engine's tables is open. Throws if it
  // fails.
  bool TryCheckpoint();
  void ForgetFileBlocks();

 private:
  void CutOffUnusedBlocks();

  OptionalFolder folder_;
  FencedFiles* files_ = nullptr;  // The engine owns it.
  std::unique_ptr<duckdb::DuckDB> database_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<duckdb::Connection>> idle_;
};

}  // namespace dremlin::storage
