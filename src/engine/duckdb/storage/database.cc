#include "engine/duckdb/storage/database.h"

#include <charconv>

#include "base/ascii.h"
#include "base/clock.h"
#include "engine/duckdb/storage/frugal_pool.h"
#include "engine/duckdb/storage/plain_scan.h"
#include "engine/duckdb/storage/scan_sql.h"
#include "engine/duckdb/storage/upkeep.h"
#include "sql/plan/properties.h"

namespace dremlin::storage {
namespace {

Error NoLongerKept(const TableName& name, int64_t kept_micros) {
  return error::Invalid(
      "Cannot read table {} before {}: its earlier versions have made way for those of other "
      "tables",
      name.ToString(), kept_micros / 1000);
}

StoredCatalog ReadCatalogOrExplain(Connection& connection) {
  try {
    return ReadCatalog(connection);
  } catch (const nlohmann::json::exception& failure) {
    throw error::Invalid("The catalog in the data folder is damaged: {}", failure.what());
  }
}

}  // namespace

Database::Database(FileOptions options) : file_(std::move(options)) {
  Load();
  upkeep_ = std::make_unique<Upkeep>(*this);
}

Database::~Database() = default;

void Database::Load() {
  Connection connection(file_);
  CreateRecordTables(connection);
  if (is_durable()) {
    StoredCatalog stored = ReadCatalogOrExplain(connection);
    catalog_ = std::move(stored.catalog);
    retired_ = std::move(stored.retired);
    file_.NoteCheckpoint();
    file_.NoteId(connection.SelectNumbers(fmt::format("SELECT max(id) FROM {}", kJobRecords))[0]);
    // A crash leaves the tables of scripts and transactions behind. The upkeep sorts them out.
    for (const std::string& name : connection.TableNames()) {
      int64_t id = 0;
      std::from_chars(name.data() + 1, name.data() + name.size(), id);
      file_.NoteId(id);
      if (id != 0) released_.push_back(id);
    }
  }
  connection.Commit();
}

Catalog Database::catalog() const {
  const std::scoped_lock lock(mutex_);
  return catalog_;
}

void Database::Run(const sql::plan::Query& query, const std::stop_token& stop,
                   const engine::RowConsumer& consume, nlohmann::json* profile) {
  Connection connection(file_, stop);
  if (profile == nullptr) {
    const BulkMove bulk(BulkMove::kRead);
    if (RunIfPlainScan(connection, query, stop, consume)) return;
  }
  StoredLowering lowering(connection);
  const std::vector<Type> types = sql::plan::ColumnTypes(query);
  if (profile == nullptr)
    return connection.Select(lowering.Select(query), types, InBulkOnceLong(consume));
  *profile = connection.SelectAndProfile(lowering.Select(query), types, consume);
}

TablePtr Database::TableAsOf(const TableName& name, int64_t micros) {
  TablePtr version;
  {
    const std::scoped_lock lock(mutex_);
    const DatasetPtr dataset = catalog_.GetDataset(name.parent());
    const auto has_name = [&](const Table& table) {
      return table.name.parent() == dataset->name &&
             (dataset->is_case_insensitive ? EqualsIgnoreCase(table.name.table, name.table)
                                           : table.name.table == name.table);
    };
    version = catalog_.FindTable(name);
    for (const TablePtr& expired : catalog_.ExpiredTables(name.parent())) {
      if (has_name(*expired) && (!version || version->metadata.creation_micros > micros)) {
        version = expired;
      }
    }
    for (const Retired& retired : std::views::reverse(retired_)) {
      if (retired.retired_micros <= micros) break;
      if (retired.dataset) continue;
      for (const TablePtr& table : retired.tables) {
        // A table that has been renamed is known by its creation time.
        if (has_name(*table) ||
            (version && table->metadata.creation_micros == version->metadata.creation_micros)) {
          version = table;
        }
      }
    }
  }
  if (!version || version->metadata.creation_micros > micros) return nullptr;
  if (version->version_micros > micros) throw NoLongerKept(name, version->version_micros);
  auto table = std::make_shared<Table>(*version);
  table->name = name;
  table->stored.last_write = Connection(file_).SelectNumbers(
      fmt::format("SELECT max(write) FROM commits WHERE storage = {} AND micros <= {}",
                  table->stored.id, micros))[0];
  if (table->stored.last_write == 0) table->stored = {};
  return table;
}

std::vector<TablePtr> Database::ReplacedVersions(const Table& table, int64_t since_micros) const {
  std::vector<TablePtr> versions;
  int64_t kept_micros = table.version_micros;
  std::set<int64_t> seen = {0, table.stored.id};
  const std::scoped_lock lock(mutex_);
  for (const Retired& retired : std::views::reverse(retired_)) {
    if (retired.retired_micros < since_micros) break;
    for (const TablePtr& past : retired.tables) {
      if (past->metadata.creation_micros != table.metadata.creation_micros) continue;
      kept_micros = past->version_micros;
      if (seen.insert(past->stored.id).second) versions.push_back(past);
    }
  }
  if (kept_micros > since_micros) throw NoLongerKept(table.name, kept_micros);
  return versions;
}

std::vector<TablePtr> Database::VersionsSince(const Table& table) const {
  std::vector<TablePtr> versions;
  const auto collect = [&](const std::vector<TablePtr>& tables) {
    std::ranges::copy_if(tables, std::back_inserter(versions), [&](const TablePtr& other) {
      return other && other->metadata.creation_micros == table.metadata.creation_micros &&
             other->version_micros >= table.version_micros;
    });
  };
  const std::scoped_lock lock(mutex_);
  collect({catalog_.FindTable(table.name)});
  // In this order, a table that expires meanwhile is in one of the two.
  if (versions.empty()) collect(catalog_.Tables(table.name.parent()));
  if (versions.empty()) collect(catalog_.ExpiredTables(table.name.parent()));
  for (const Retired& retired : std::views::reverse(retired_)) {
    if (retired.retired_micros < table.version_micros) break;
    collect(retired.tables);
  }
  return versions;
}

std::optional<Retired> Database::FindDroppedDataset(const DatasetName& name) const {
  const std::scoped_lock lock(mutex_);
  for (const Retired& retired : std::views::reverse(retired_)) {
    if (retired.dataset && retired.dataset->name == name) return retired;
  }
  return std::nullopt;
}

void Database::KeepOrder(const Table& table) {
  if (!table.is_partitioned()) return;
  const std::scoped_lock lock(ordering_);
  read_by_offset_.insert(table.stored.id);
}

void Database::KeepJob(Record record) {
  if (!is_durable()) return;
  const std::scoped_lock lock(mutex_);
  unwritten_jobs_.push_back(std::move(record));
}

void Database::WriteJobs() {
  const std::scoped_lock turn(writing_jobs_);
  std::unique_lock lock(mutex_);
  if (unwritten_jobs_.empty()) return;
  std::vector<Record> records = std::exchange(unwritten_jobs_, {});
  new_record_count_ += records.size();
  lock.unlock();
  try {
    Connection connection(file_);
    AppendRecords(connection, kJobRecords, records);
    connection.CommitWithoutWaiting();
  } catch (const Error&) {
    const auto kept = std::min<std::ptrdiff_t>(std::ssize(records), kMaxKeptJobs);
    lock.lock();
    unwritten_jobs_.insert(unwritten_jobs_.begin(), records.end() - kept, records.end());
    throw;
  }
}

FrozenFiles Database::Freeze(const std::function<void()>& meanwhile) {
  try {
    WriteJobs();
  } catch (const Error& failure) {
    // A full disk is a good reason to want a backup.
    if (failure.reason() != Reason::kResourcesExceeded) throw;
  }
  return file_.Freeze(meanwhile);
}

std::vector<Record> Database::ReadJobs() {
  if (!is_durable()) return {};
  Connection connection(file_);
  return ReadRecords(connection, kJobRecords);
}

void Database::Release(int64_t storage_id) {
  const std::scoped_lock lock(mutex_);
  if (storage_id != 0) released_.push_back(storage_id);
}

int64_t Database::NewCommitTime() {
  const std::scoped_lock lock(mutex_);
  return last_commit_micros_ = std::max(last_commit_micros_ + 1, NowMicros());
}

}  // namespace dremlin::storage
