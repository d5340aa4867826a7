// The stored data: the catalog, its past, and the rows of its tables, all in one database file.
#pragma once

#include <deque>
#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <unordered_set>

#include "engine/duckdb/storage/records.h"
#include "engine/duckdb/storage/table_locks.h"
#include "sql/plan/relation.h"

namespace dremlin::storage {

class Upkeep;

// Safe to use from many threads. A Change is the only way to alter it.
class Database {
 public:
  explicit Database(FileOptions options);
  ~Database();

  const FileOptions& options() const { return file_.options(); }
  bool is_durable() const { return file_.is_durable(); }
  Catalog catalog() const;
  void AwaitDisk() { file_.AwaitDisk(); }

  // Streams a query's rows. It sees each table as its TablePtr describes it, whatever has been
  // committed since. If there is a `profile`, it gets the engine's steps.
  void Run(const sql::plan::Query& query, const std::stop_token& stop,
           const engine::RowConsumer& consume, nlohmann::json* profile = nullptr);

  // The table that had the name at that time, with the rows that it had; null if there was none.
  // This and the next throw if a version that they need is no longer kept.
  TablePtr TableAsOf(const TableName& name, int64_t micros);
  // The table as it was each time that its rows were replaced as a whole, from that time on.
  std::vector<TablePtr> ReplacedVersions(const Table& table, int64_t since_micros) const;
  // The table's definitions that are kept, under any name, from the newest back to this one.
  std::vector<TablePtr> VersionsSince(const Table& table) const;
  // The dataset of that name that was dropped last, if it is still kept.
  std::optional<Retired> FindDroppedDataset(const DatasetName& name) const;

  // For whoever reads rows by offset, before the first: the upkeep will not sort them.
  void KeepOrder(const Table& table);

  // Queues a job's record, which reaches the disk within a second or so.
  void KeepJob(Record record);
  // Commits the queued records now, without waiting for the disk. If it throws, they stay queued.
  void WriteJobs();
  std::vector<Record> ReadJobs();

  // As DatabaseFile::Freeze, with the queued records.
  FrozenFiles Freeze(const std::function<void()>& meanwhile);

  // Frees the rows soon, unless a table of the present or the past has them.
  void Release(int64_t storage_id);

 private:
  friend class Change;
  friend class Upkeep;

  // Later than any that it gave before.
  int64_t NewCommitTime();
  void Load();

  DatabaseFile file_;
  TableLocks locks_;
  std::mutex writing_jobs_;  // Keeps the records of a job in order.

  std::mutex ordering_;                         // Held while a sort commits.
  std::unordered_set<int64_t> read_by_offset_;  // Storage ids.

  mutable std::mutex mutex_;
  Catalog catalog_;
  std::deque<Retired> retired_;  // Oldest first.
  int64_t last_commit_micros_ = 0;
  // Work for the upkeep.
  std::vector<Record> unwritten_jobs_;
  std::vector<int64_t> released_;
  size_t new_record_count_ = 0;

  std::unique_ptr<Upkeep> upkeep_;
};

}  // namespace dremlin::storage
