// The open database file, which opens itself again after a write has failed.
#pragma once

#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "engine/duckdb/execution.h"
#include "engine/duckdb/storage/write_gate.h"

namespace dremlin::storage {

class Checkpointer;
class EngineInstance;

using OptionalFolder = std::optional<std::filesystem::path>;

struct FileOptions {
  // With no folder nothing is kept, and what does not fit in memory goes to the spill folder.
  OptionalFolder folder;
  OptionalFolder spill_folder;
  int64_t memory_limit_bytes = 0;  // 0 is four fifths of the machine's memory.
};

// The database at one commit: the first bytes of these files. They stay true while this lives.
struct FrozenFiles {
  std::vector<std::pair<std::filesystem::path, int64_t>> sizes;
  std::shared_ptr<void> pause;
};

// Safe to use from many threads.
class DatabaseFile {
 public:
  // Refuses a folder of another format version.
  explicit DatabaseFile(FileOptions options);
  ~DatabaseFile();

  const FileOptions& options() const { return options_; }
  bool is_durable() const { return options_.folder.has_value(); }

  // Returns once all that has committed is on the disk.
  void AwaitDisk();
  // These two are only for a durable one. `meanwhile` runs before any later commit.
  void CheckpointSoon();
  FrozenFiles Freeze(const std::function<void()>& meanwhile);

  // Gives out storage and write ids, none twice.
  int64_t NewId();
  void NoteId(int64_t id);

  // The last writes to a table's rows that may have committed. A write is noted before it commits,
  // so a connection that has begun sees no later one.
  struct LastWrites {
    int64_t write = 0;
    int64_t removal = 0;
  };
  LastWrites LastWritesTo(int64_t storage_id) const;
  void NoteWrites(int64_t storage_id, LastWrites writes, size_t columns);
  void Forget(int64_t storage_id);
  // The writes noted so far are not in the log.
  void NoteCheckpoint();

 private:
  friend class Checkpointer;
  friend class Connection;

  // One that has not failed. Throws if the file cannot be opened again yet.
  std::shared_ptr<EngineInstance> Instance();
  std::shared_ptr<EngineInstance> LastInstance() const;
  // Runs the commit of a transaction that has written to the instance.
  void Commit(EngineInstance& instance, const std::stop_token& stop,
              const std::function<void()>& commit);
  void RequireRoom(int64_t bytes) const;

  const FileOptions options_;
  WriteGate gate_;
  int opening_count_ = 0;  // Under the gate's turn.

  mutable std::mutex mutex_;
  std::shared_ptr<EngineInstance> instance_;
  std::unordered_map<int64_t, LastWrites> last_writes_;
  // The columns of each table that has been written since the last checkpoint, and their sum.
  std::unordered_map<int64_t, size_t> tables_in_log_;
  size_t columns_in_log_ = 0;
  int64_t last_id_ = 0;

  std::unique_ptr<Checkpointer> checkpointer_;
};

}  // namespace dremlin::storage
