#include "engine/duckdb/storage/upkeep.h"

#include "base/clock.h"
#include "base/log.h"
#include "catalog/table_history.h"
#include "engine/duckdb/storage/layout.h"
#include "engine/duckdb/storage/row_order.h"
#include "engine/duckdb/storage/table_writer.h"

namespace dremlin::storage {
namespace {

constexpr std::chrono::seconds kRound{1};
constexpr int64_t kQuietMicrosBeforeTidying = 30 * kMicrosPerSecond;
constexpr int kRoundsBetweenExpiry = 60;
constexpr int kRoundsBetweenTrimming = 3'600;

// Each kept table slows checkpoints and start-up, and a test suite drops thousands in an hour.
constexpr size_t kMaxRetiredTables = 1'000;
constexpr size_t kRecordsBetweenCompactions = 1'000;
// No table has this name, so only a change of the whole dataset is in its way.
constexpr const char* kUndropLock = "$retired";

// The next round tries again, and nothing is lost meanwhile, so a failure is only reported.
void Attempt(const std::function<void()>& work) noexcept {
  try {
    work();
  } catch (const std::exception& failure) {
    const auto* error = dynamic_cast<const Error*>(&failure);
    if (error != nullptr && error->reason() == Reason::kStopped) return;
    thread_local std::string last_reported;
    if (std::exchange(last_reported, failure.what()) == failure.what()) return;
    LogProblem("Upkeep of the data folder failed: " + last_reported);
  }
}

bool WasWrittenSince(const Table& table, int64_t micros) {
  return std::ranges::any_of(table.stored.partitions(), [&](const auto& partition) {
    return partition.second.modified_micros > micros;
  });
}

}  // namespace

Upkeep::Upkeep(Database& database)
    : database_(database),
      start_micros_(NowMicros()),
      thread_([this](const std::stop_token& stop) { Loop(stop); }) {}

Upkeep::~Upkeep() {
  thread_.request_stop();
  thread_.join();
  if (!database_.is_durable()) return;
  Attempt([&] {
    WriteJobs();
    ForgetRetired();
    DropReleasedRows();
    CompactIfWorthwhile();
  });
}

void Upkeep::Loop(const std::stop_token& stop) {
  std::mutex mutex;
  std::condition_variable_any never;
  std::unique_lock lock(mutex);
  for (int64_t round = 0;
       !never.wait_for(lock, stop, kRound, [&] { return stop.stop_requested(); }); ++round) {
    Attempt([&] { WriteJobs(); });
    Attempt([&] { ForgetRetired(); });
    Attempt([&] { DropReleasedRows(); });
    Attempt([&] { CompactIfWorthwhile(); });
    Attempt([&] { TidyIfIdle(stop); });
    if (round % kRoundsBetweenExpiry == 0) Attempt([&] { RemoveExpired(stop); });
    if (round % kRoundsBetweenTrimming == 0) Attempt([&] { TrimHistory(stop); });
  }
}

void Upkeep::WriteJobs() {
  database_.WriteJobs();
  database_.AwaitDisk();
}

void Upkeep::ForgetRetired() {
  {
    const std::scoped_lock lock(database_.mutex_);
    const int64_t now = NowMicros();
    size_t kept_tables = 0;
    const auto is_kept = [&](const Retired& retired) {
      const bool has_room = kept_tables < kMaxRetiredTables;
      kept_tables += std::max<size_t>(retired.tables.size(), 1);
      return has_room && retired.kept_until_micros > now;
    };
    std::deque<Retired>& past = database_.retired_;
    for (size_t i = past.size(); i-- > 0;) {
      if (is_kept(past[i])) continue;
      forgotten_.push_back(std::move(past[i]));
      past.erase(past.begin() + i);
    }
  }
  if (forgotten_.empty()) return;
  std::vector<Record> removals;
  for (const Retired& retired : forgotten_) removals.push_back(RemovalOf(retired));
  if (database_.is_durable()) {
    Connection connection(database_.file_);
    AppendRecords(connection, kCatalogRecords, std::move(removals));
    connection.Commit();
  }
  for (const Retired& retired : std::exchange(forgotten_, {})) {
    // An UNDROP that found the dataset just before is about to put these tables back.
    std::vector<TableName> names;
    if (const DatasetPtr& dataset = retired.dataset) {
      names.push_back({dataset->name.project, dataset->name.dataset, kUndropLock});
    }
    const TableLocks::Guard guard(database_.locks_, std::move(names), {});
    for (const TablePtr& table : retired.tables) database_.Release(table->stored.id);
  }
}

void Upkeep::FindUnusedRows() {
  Catalog catalog;
  {
    const std::scoped_lock lock(database_.mutex_);
    if (database_.released_.empty()) return;
    unused_.insert(database_.released_.begin(), database_.released_.end());
    database_.released_.clear();
    catalog = database_.catalog_;
    for (const Retired& retired : database_.retired_) {
      for (const TablePtr& table : retired.tables) unused_.erase(table->stored.id);
    }
  }
  for (const Retired& retired : forgotten_) {
    for (const TablePtr& table : retired.tables) unused_.erase(table->stored.id);
  }
  for (const DatasetPtr& dataset : catalog.Datasets()) {
    // In this order, a table that expires meanwhile is in one of the two.
    for (const TablePtr& table : catalog.Tables(dataset->name)) unused_.erase(table->stored.id);
    for (const TablePtr& table : catalog.ExpiredTables(dataset->name))
      unused_.erase(table->stored.id);
  }
}

void Upkeep::DropReleasedRows() {
  FindUnusedRows();
  if (unused_.empty()) return;
  Connection connection(database_.file_);
  for (const int64_t id : unused_) {
    for (const std::string& name : {RowsTable(id), HistoryTable(id), RemovalsTable(id)}) {
      if (connection.HasTable(name)) connection.Execute("DROP TABLE " + name);
    }
  }
  DeleteRecordsOfRows(connection, {unused_.begin(), unused_.end()});
  connection.Commit();
  for (const int64_t id : std::exchange(unused_, {})) database_.file_.Forget(id);
}

void Upkeep::CompactIfWorthwhile() {
  {
    const std::scoped_lock lock(database_.mutex_);
    if (database_.new_record_count_ < kRecordsBetweenCompactions) return;
    database_.new_record_count_ = 0;
  }
  Connection connection(database_.file_);
  CompactRecords(connection);
  connection.Commit();
}

void Upkeep::RemoveExpired(const std::stop_token& stop) {
  const Catalog catalog = database_.catalog();
  for (const DatasetPtr& dataset : catalog.Datasets()) {
    for (const TablePtr& table : catalog.ExpiredTables(dataset->name)) {
      Change change(database_, {table->name}, stop);
      if (std::ranges::count(change.catalog().ExpiredTables(dataset->name), table) == 0) continue;
      change.Remove(table);
      change.Commit();
    }
    for (const TablePtr& seen : catalog.Tables(dataset->name)) {
      if (!seen->partition_expiration_ms || ExpiredPartitions(*seen).empty()) continue;
      Change change(database_, {seen->name}, stop);
      if (change.catalog().FindTable(seen->name) != seen) continue;
      Table table = *seen;
      TableWriter(change, table).RemovePartitions(ExpiredPartitions(table));
      change.Put(std::move(table));
      change.Commit();
    }
  }
}

void Upkeep::TidyIfIdle(const std::stop_token& stop) {
  std::unique_lock lock(database_.mutex_);
  const int64_t last_commit = database_.last_commit_micros_;
  const Catalog catalog = database_.catalog_;
  lock.unlock();
  if (last_commit == tidied_micros_ || NowMicros() < last_commit + kQuietMicrosBeforeTidying)
    return;
  const int64_t since = std::exchange(tidied_micros_, last_commit);
  for (const DatasetPtr& dataset : catalog.Datasets()) {
    for (const TablePtr& table : catalog.Tables(dataset->name)) {
      if (table->is_partitioned() && table->metadata.modified_micros > since)
        SortIfScattered(table, stop);
    }
  }
  if (database_.is_durable()) database_.file_.CheckpointSoon();
}

// It gives way to any writer, after whose commit it is tried again.
void Upkeep::SortIfScattered(const TablePtr& table, const std::stop_token& stop) {
  // A client may be between two pages, even if it read the first before the server started.
  std::unique_lock ordering(database_.ordering_);
  const auto is_paged = [&] { return database_.read_by_offset_.contains(table->stored.id); };
  if (is_paged() || !WasWrittenSince(*table, start_micros_)) return;
  ordering.unlock();
  std::stop_source give_way;
  const std::stop_callback on_shutdown(stop, [&] { give_way.request_stop(); });
  const TableLocks::Guard guard(database_.locks_, {table->name}, give_way.get_token(), give_way);
  Connection connection(database_.file_, give_way.get_token());
  if (database_.catalog().FindTable(table->name) != table || !IsScattered(connection, *table))
    return;
  SortRows(connection, *table);
  ordering.lock();
  if (!is_paged()) connection.Commit();
}

// The last commit before the window is kept, since it says what the window starts with.
void Upkeep::TrimHistory(const std::stop_token& stop) {
  const std::vector<int64_t> last_old_writes =
      Connection(database_.file_, stop)
          .SelectNumbers(
              fmt::format(
                  "SELECT storage, max(write) FROM commits WHERE micros < {} GROUP BY storage "
                  "HAVING count(*) > 1",
                  NowMicros() - kMaxTimeTravelHours * kMicrosPerHour),
              2);
  for (size_t i = 0; i < last_old_writes.size(); i += 2) {
    const int64_t id = last_old_writes[i];
    const int64_t write = last_old_writes[i + 1];
    Connection connection(database_.file_, stop);
    if (connection.HasTable(HistoryTable(id))) {
      connection.Execute(fmt::format("DELETE FROM {} WHERE d <= {}", HistoryTable(id), write));
    }
    connection.Execute(
        fmt::format("DELETE FROM commits WHERE storage = {} AND write < {}", id, write));
    connection.Commit();
  }
}

}  // namespace dremlin::storage
