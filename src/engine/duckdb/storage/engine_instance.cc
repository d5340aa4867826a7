#include "engine/duckdb/storage/engine_instance.h"

#include <duckdb.hpp>
#include <duckdb/common/virtual_file_system.hpp>
#include <duckdb/main/attached_database.hpp>
#include <duckdb/main/database_manager.hpp>
#include <duckdb/storage/storage_manager.hpp>
#include <duckdb/transaction/duck_transaction_manager.hpp>

#include "base/log.h"
#include "engine/duckdb/bounded_allocator.h"
#include "engine/duckdb/storage/checkpointer.h"
#include "engine/duckdb/storage/data_files.h"
#include "engine/duckdb/storage/fenced_files.h"
#include "engine/duckdb/storage/frugal_pool.h"

namespace dremlin::storage {
namespace {

namespace fs = std::filesystem;

constexpr const char* kEngineStorageVersion = "v1.5.0";
// A small table takes a whole block of the file, and in memory one for each column, so the engine's
// default of 256 KiB is wasteful. Below 64 KiB it does not compress BIGINTs, which only a file
// needs.
constexpr uint64_t kFileBlockBytes = 65'536;
constexpr uint64_t kMemoryBlockBytes = 32'768;
// Each thread holds about this much that it cannot spill.
constexpr int64_t kBytesPerThread = 125'000'000;
constexpr size_t kMaxIdleConnections = 16;
// A checkpoint merges runs of partly filled row groups, and holds all of them uncompressed at once.
constexpr uint64_t kMergesInCheckpoint = 2;

void Configure(duckdb::DBConfig& config, const FileOptions& options) {
  // The engine swallows the failure of a checkpoint that it starts itself, so a file's are the
  // Checkpointer's. In memory they only free deleted rows.
  config.options.checkpoint_wal_size = options.folder ? INT64_MAX : Checkpointer::kLogBytes;
  config.options.serialization_compatibility =
      duckdb::SerializationCompatibility::FromString(kEngineStorageVersion);
  if (options.memory_limit_bytes > 0) {
    config.options.maximum_memory = options.memory_limit_bytes;
    config.options.maximum_threads =
        std::clamp<int64_t>(options.memory_limit_bytes / kBytesPerThread, 1,
                            duckdb::DBConfig::GetSystemMaxThreads(*config.file_system));
  }
  config.SetOptionByName(
      "default_block_size",
      duckdb::Value::UBIGINT(options.folder ? kFileBlockBytes : kMemoryBlockBytes));
  config.SetOptionByName("max_vacuum_tasks", duckdb::Value::UBIGINT(kMergesInCheckpoint));
  // After an internal error the engine refuses all work. Only a file can be opened again.
  config.SetOptionByName("disable_database_invalidation", duckdb::Value::BOOLEAN(!options.folder));
  engine::UseBoundedAllocator(config);
  config.SetOptionByName("autoload_known_extensions", false);
  config.SetOptionByName("autoinstall_known_extensions", false);
}

duckdb::AttachedDatabase& FileOf(duckdb::DuckDB& database) {
  return *database.instance->GetDatabaseManager().GetDatabase(fs::path(kDatabaseFile).stem());
}

}  // namespace

EngineInstance::EngineInstance(const FileOptions& options, int number) : folder_(options.folder) {
  duckdb::DBConfig config;
  const OptionalFolder& home = folder_ ? folder_ : options.spill_folder;
  config.options.use_temporary_directory = home.has_value();
  // An engine deletes its spill folder when it closes, which may be after the next has opened.
  if (home) config.options.temporary_directory = *home / fmt::format("{}{}", kSpillFolder, number);
  auto files = duckdb::make_uniq<FencedFiles>(config.options.temporary_directory);
  files_ = files.get();
  config.file_system = duckdb::make_uniq<duckdb::VirtualFileSystem>(std::move(files));
  Configure(config, options);
  try {
    database_ = folder_ ? OpenFrugally(*folder_ / kDatabaseFile, config)
                        : std::make_unique<duckdb::DuckDB>(nullptr, &config);
  } catch (const duckdb::Exception& failure) {
    throw error::Invalid("Cannot open the data folder {}: {}", folder_.value_or("").string(),
                         duckdb::ErrorData(failure).RawMessage());
  }
  engine::Install(*database_);
  if (folder_) CutOffUnusedBlocks();
}

// The engine checkpoints as it closes.
EngineInstance::~EngineInstance() {
  try {
    if (failure()) Abandon();
  } catch (const std::exception& cause) {
    LogProblem(cause.what());
  }
}

// A write that never committed may have made the file as large as the disk.
void EngineInstance::CutOffUnusedBlocks() {
  duckdb::BlockManager& blocks = FileOf(*database_).GetStorageManager().GetBlockManager();
  const uint64_t used =
      3 * duckdb::Storage::FILE_HEADER_SIZE + blocks.TotalBlocks() * blocks.GetBlockAllocSize();
  const fs::path path = folder_.value() / kDatabaseFile;
  if (fs::file_size(path) > used) fs::resize_file(path, used);
}

std::unique_ptr<duckdb::Connection> EngineInstance::TakeConnection() {
  std::unique_lock lock(mutex_);
  if (idle_.empty()) {
    lock.unlock();
    return std::make_unique<duckdb::Connection>(*database_);
  }
  std::unique_ptr<duckdb::Connection> connection = std::move(idle_.back());
  idle_.pop_back();
  return connection;
}

void EngineInstance::GiveBack(std::unique_ptr<duckdb::Connection> connection) {
  const std::scoped_lock lock(mutex_);
  if (idle_.size() < kMaxIdleConnections) idle_.push_back(std::move(connection));
}

std::optional<Error> EngineInstance::failure() const {
  if (!folder_) return std::nullopt;
  if (std::optional<Error> failure = files_->failure()) return failure;
  if (!duckdb::ValidChecker::IsInvalidated(*database_->instance)) return std::nullopt;
  files_->Fail(error::Internal("the engine had to restart; the server's log has the cause"));
  return files_->failure();
}

void EngineInstance::Fail(const Error& cause) {
  if (folder_) files_->Fail(cause);
}

void EngineInstance::Abandon() {
  files_->AwaitDisk();
  duckdb::ValidChecker::Invalidate(*database_->instance, "a write failed");
  files_->Fence();
}

void EngineInstance::AwaitDisk() { files_->AwaitDisk(); }

int64_t EngineInstance::LogBytes() const {
  return static_cast<int64_t>(FileOf(*database_).GetStorageManager().GetWALSize());
}

bool EngineInstance::HasOldSnapshots() const {
  const auto& transactions = duckdb::DuckTransactionManager::Get(FileOf(*database_));
  return transactions.GetLastCommit() > transactions.LowestActiveStart();
}

void EngineInstance::ForgetFileBlocks() { storage::ForgetFileBlocks(*database_); }

bool EngineInstance::TryCheckpoint() {
  const auto result = duckdb::Connection(*database_).Query("CHECKPOINT");
  if (!result->HasError()) return true;
  if (result->GetErrorType() == duckdb::ExceptionType::TRANSACTION) return false;
  Fail(engine::ErrorOf(result->GetErrorObject()));
  throw failure().value();
}

}  // namespace dremlin::storage
