#include "engine/duckdb/storage/database_file.h"

#include "base/log.h"
#include "engine/duckdb/storage/checkpointer.h"
#include "engine/duckdb/storage/data_files.h"
#include "engine/duckdb/storage/engine_instance.h"
#include "engine/duckdb/storage/fenced_files.h"
#include "engine/duckdb/storage/layout.h"

namespace dremlin::storage {
namespace {

namespace fs = std::filesystem;

// A commit that fails costs a new opening, so with less room than this none is tried.
constexpr int64_t kRoomForCommit = int64_t{1} << 20;

// Until a checkpoint, each column of a table that has been written holds memory that cannot spill.
constexpr size_t kLeastColumnsOfTable = 10;

size_t MaxColumnsInLog(const FileOptions& options) {
  constexpr int64_t kMost = 10'000;
  constexpr int64_t kBytesEach = 100'000;
  const int64_t limit = options.memory_limit_bytes;
  return limit > 0 ? std::min(kMost, limit / kBytesEach) : kMost;
}

}  // namespace

DatabaseFile::DatabaseFile(FileOptions options) : options_(std::move(options)) {
  if (options_.folder) PrepareFolder(*options_.folder);
  instance_ = std::make_shared<EngineInstance>(options_, ++opening_count_);
  if (is_durable()) checkpointer_ = std::make_unique<Checkpointer>(*this);
}

DatabaseFile::~DatabaseFile() = default;

std::shared_ptr<EngineInstance> DatabaseFile::LastInstance() const {
  const std::scoped_lock lock(mutex_);
  return instance_;
}

// The disk has exactly the commits that succeeded, so the catalog in memory still fits it.
std::shared_ptr<EngineInstance> DatabaseFile::Instance() {
  if (auto instance = LastInstance(); !instance->failure()) return instance;
  const WriteGate::Turn turn(gate_);
  std::shared_ptr<EngineInstance> last = LastInstance();
  const std::optional<Error> failure = last->failure();
  if (!failure) return last;
  LogProblem("Opening the database again, after: " + failure->message());
  last->Abandon();
  auto fresh = std::make_shared<EngineInstance>(options_, ++opening_count_);
  const std::scoped_lock lock(mutex_);
  return instance_ = std::move(fresh);
}

void DatabaseFile::Commit(EngineInstance& instance, const std::stop_token& stop,
                          const std::function<void()>& commit) {
  if (!is_durable()) return commit();
  RequireRoom(kRoomForCommit);
  const WriteGate::Turn turn(gate_, stop);
  if (std::optional<Error> earlier = instance.failure()) throw *std::move(earlier);
  try {
    commit();
  } catch (const Error& failure) {
    // The engine takes the commit out of its log, but does not undo all of it in memory.
    instance.Fail(failure);
    throw instance.failure().value();
  }
  const std::scoped_lock lock(mutex_);
  if (instance.LogBytes() > Checkpointer::kLogBytes ||
      columns_in_log_ > MaxColumnsInLog(options_)) {
    checkpointer_->Request();
  }
}

// Some file systems report no size at all.
void DatabaseFile::RequireRoom(int64_t bytes) const {
  std::error_code unknown;
  const fs::space_info space = fs::space(options_.folder.value(), unknown);
  if (space.capacity > 0 && std::cmp_less(space.available, bytes)) throw WriteError(ENOSPC);
}

void DatabaseFile::NoteCheckpoint() {
  std::unique_lock lock(mutex_);
  tables_in_log_.clear();
  const size_t columns = std::exchange(columns_in_log_, 0);
  lock.unlock();
  // The engine would keep each block that it has written, and a tiny table takes a whole one.
  if (columns > MaxColumnsInLog(options_)) LastInstance()->ForgetFileBlocks();
}

void DatabaseFile::AwaitDisk() { LastInstance()->AwaitDisk(); }

void DatabaseFile::CheckpointSoon() { checkpointer_->Request(); }

// Only a checkpoint frees a block that the file's header or the log refers to.
FrozenFiles DatabaseFile::Freeze(const std::function<void()>& meanwhile) {
  FrozenFiles frozen{.pause = checkpointer_->Pause()};
  const std::shared_ptr<EngineInstance> instance = Instance();
  const WriteGate::Turn turn(gate_);
  if (std::optional<Error> failure = instance->failure()) throw *std::move(failure);
  for (const std::string_view name : {kDatabaseFile, kLogFile}) {
    const fs::path path = options_.folder.value() / name;
    if (fs::exists(path)) frozen.sizes.emplace_back(path, fs::file_size(path));
  }
  meanwhile();
  return frozen;
}

int64_t DatabaseFile::NewId() {
  const std::scoped_lock lock(mutex_);
  return last_id_ += kIdStep;
}

void DatabaseFile::NoteId(int64_t id) {
  const std::scoped_lock lock(mutex_);
  last_id_ = std::max(last_id_, id);
}

DatabaseFile::LastWrites DatabaseFile::LastWritesTo(int64_t storage_id) const {
  const std::scoped_lock lock(mutex_);
  const auto found = last_writes_.find(storage_id);
  return found != last_writes_.end() ? found->second : LastWrites{};
}

void DatabaseFile::NoteWrites(int64_t storage_id, LastWrites writes, size_t columns) {
  const std::scoped_lock lock(mutex_);
  last_writes_[storage_id] = writes;
  last_id_ = std::max({last_id_, storage_id, writes.write});
  if (!is_durable()) return;
  const auto [table, is_new] =
      tables_in_log_.emplace(storage_id, std::max(columns, kLeastColumnsOfTable));
  if (is_new) columns_in_log_ += table->second;
}

void DatabaseFile::Forget(int64_t storage_id) {
  const std::scoped_lock lock(mutex_);
  last_writes_.erase(storage_id);
  if (const auto table = tables_in_log_.extract(storage_id)) columns_in_log_ -= table.mapped();
}

}  // namespace dremlin::storage
