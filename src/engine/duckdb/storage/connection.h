// A connection to the database file.
#pragma once

#include <functional>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <set>
#include <stop_token>
#include <variant>
#include <vector>

#include "engine/duckdb/storage/database_file.h"

namespace duckdb {
class ClientContext;
}

namespace dremlin::storage {

// For one thread. What it has begun and not committed is rolled back with it.
class Connection {
 public:
  // Whether a checkpoint that is due goes first, as it should before a user's write.
  enum class Start { kAtOnce, kAfterCheckpoint };

  // A request to stop interrupts its statements.
  explicit Connection(DatabaseFile& file, std::stop_token stop = {}, Start start = Start::kAtOnce);
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection();

  DatabaseFile& file() const { return file_; }

  // Takes a snapshot, unless it has one.
  void Begin();
  void Commit();
  // The commit outlives the process at once, and a power failure after DatabaseFile::AwaitDisk.
  void CommitWithoutWaiting();

  void Execute(const std::string& sql);
  void Select(const std::string& sql, std::span<const Type> types,
              const engine::RowConsumer& consume);
  // Returns the steps that it took, as storage::Profile gives them.
  nlohmann::json SelectAndProfile(const std::string& sql, std::span<const Type> types,
                                  const engine::RowConsumer& consume);
  // The values of a query of BIGINT columns, row after row; NULL is 0.
  std::vector<int64_t> SelectNumbers(const std::string& sql, size_t columns = 1);

  // These three have none of the cost of planning a statement.
  void CreateTable(const std::string& table, std::span<const std::string> names,
                   std::span<const Type> types);
  // The columns that are not named are NULL.
  void Append(const std::string& table, std::span<const std::string> names,
              std::span<const ColumnView> columns, size_t rows);
  // An empty string is NULL.
  using Row = std::vector<std::variant<int64_t, std::string>>;
  void Append(const std::string& table, const std::vector<Row>& rows);

  // Deletes rows without searching for them. From the call on, no checkpoint changes their rowids.
  void Delete(const std::string& table, const std::function<std::vector<int64_t>()>& find_rowids);

  // For work that needs no statement. It has a snapshot, and the engine's failures become errors.
  void WithContext(const std::function<void(duckdb::ClientContext&)>& work);

  // Its own uncommitted writes, which it would see in a table, by storage id.
  void NoteWritten(int64_t storage_id) { written_.insert(storage_id); }
  bool HasWritten(int64_t storage_id) const { return written_.contains(storage_id); }

  bool HasTable(const std::string& name);
  std::vector<std::string> TableNames();

 private:
  void RunInterruptibly(const std::function<void()>& statement);

  DatabaseFile& file_;
  std::stop_token stop_;
  std::optional<WriteGate::Pass> pass_;
  std::shared_ptr<EngineInstance> instance_;
  std::unique_ptr<duckdb::Connection> connection_;
  std::set<int64_t> written_;
};

}  // namespace dremlin::storage
