#include "engine/duckdb/storage/change.h"

#include "catalog/column_values.h"

namespace dremlin::storage {
namespace {

void Stamp(Metadata& metadata, int64_t now) {
  if (metadata.creation_micros == 0) metadata.creation_micros = now;
  metadata.modified_micros = now;
}

// Whether time travel needs the earlier definition, which writes to the same rows leave as it is.
bool Supersedes(const Table& later, const Table& earlier) {
  // The policies of a table with no rows still guard those that it had.
  const bool matters = earlier.stored.id != 0 || !earlier.row_access_policies.empty();
  return later.metadata.creation_micros != earlier.metadata.creation_micros ||
         (matters && later.stored.id != earlier.stored.id) || later.schema != earlier.schema ||
         later.column_ids != earlier.column_ids ||
         later.partition_expiration_ms != earlier.partition_expiration_ms;
}

}  // namespace

Change::Change(Database& database, std::vector<TableName> names, const std::stop_token& stop)
    : database_(database),
      guard_(database.locks_, std::move(names), stop),
      stop_(stop),
      catalog_(database.catalog()) {}

Connection& Change::connection() {
  if (!connection_)
    connection_.emplace(database_.file_, stop_, Connection::Start::kAfterCheckpoint);
  return *connection_;
}

int64_t Change::write_id() {
  if (write_id_ == 0) write_id_ = database_.file_.NewId();
  return write_id_;
}

void Change::Remove(DatasetPtr dataset) {
  removed_tables_ = catalog_.ExpiredTables(dataset->name);
  std::ranges::copy(catalog_.Tables(dataset->name), std::back_inserter(removed_tables_));
  removed_routines_ = catalog_.Routines(dataset->name);
  removed_dataset_ = std::move(dataset);
}

bool Change::IsTemporary(const DatasetName& name) const {
  const DatasetPtr dataset = catalog_.FindDataset(name);
  return dataset && dataset->is_temporary;
}

TablePtr Change::Earlier(const TableName& name) const {
  if (TablePtr table = catalog_.FindTable(name)) return table;
  for (const TablePtr& expired : catalog_.ExpiredTables(name.parent())) {
    if (expired->name == name) return expired;
  }
  return nullptr;
}

Retired Change::CollectRetired(int64_t now) {
  std::vector<TablePtr> superseded = removed_tables_;
  for (Table& table : tables_) {
    if (table.metadata.creation_micros == now) table.version_micros = now;
    TablePtr earlier = Earlier(table.name);
    if (!earlier || !Supersedes(table, *earlier)) continue;
    table.version_micros = now;
    superseded.push_back(std::move(earlier));
  }
  Retired retired{.retired_micros = now};
  const auto keep_for = [&](const Dataset& dataset) {
    retired.kept_until_micros = now + dataset.max_time_travel_hours * kMicrosPerHour;
  };
  if (removed_dataset_ && !removed_dataset_->is_temporary) {
    retired.dataset = removed_dataset_;
    retired.routines = removed_routines_;
    keep_for(*removed_dataset_);
  }
  for (TablePtr& table : superseded) {
    const DatasetPtr dataset = catalog_.GetDataset(table->name.parent());
    if (dataset->is_temporary) {
      if (table->stored.id != 0) released_.push_back(table->stored.id);
    } else if (table->stores_rows() || removed_dataset_) {
      keep_for(*dataset);
      retired.tables.push_back(std::move(table));
    }
  }
  return retired;
}

std::vector<Record> Change::CollectRecords(const Retired& retired) const {
  std::vector<Record> records;
  if (!database_.is_durable() || (removed_dataset_ && removed_dataset_->is_temporary)) return {};
  if (removed_dataset_) records.push_back(RemovalOf(removed_dataset_->name));
  for (const TablePtr& table : removed_tables_) {
    if (!IsTemporary(table->name.parent())) records.push_back(RemovalOf(table->name));
  }
  for (const RoutinePtr& routine : removed_routines_) records.push_back(RemovalOf(routine->name));
  for (const Dataset& dataset : datasets_) {
    if (!dataset.is_temporary) records.push_back(RecordOf(dataset));
  }
  for (const Routine& routine : routines_) {
    if (!IsTemporary(routine.name.parent())) records.push_back(RecordOf(routine));
  }
  for (const Table& table : tables_) {
    if (IsTemporary(table.name.parent())) continue;
    records.push_back(RecordOf(table));
    for (const auto& [key, partition] : table.stored.partitions()) {
      if (partition.last_write == write_id_) records.push_back(RecordOf(table.stored, key));
    }
  }
  if (retired.kept_until_micros != 0) records.push_back(RecordOf(retired));
  return records;
}

void Change::NoteWrites(int64_t now) {
  std::vector<Connection::Row> commits;
  for (const Table& table : tables_) {
    const StoredRows& stored = table.stored;
    if (write_id_ == 0 || stored.last_write != write_id_) continue;
    size_t leaves = 0;
    for (const Field& field : table.schema) leaves += LeafCount(field.type());
    database_.file_.NoteWrites(stored.id, {stored.last_write, stored.last_removal}, leaves);
    commits.push_back({stored.id, write_id_, now});
  }
  if (!commits.empty()) connection().Append("commits", commits);
}

void Change::ApplyTo(Catalog& catalog) {
  if (removed_dataset_) catalog.Remove(removed_dataset_->name);
  for (const TablePtr& table : removed_tables_) catalog.Remove(table->name);
  for (const RoutinePtr& routine : removed_routines_) catalog.Remove(routine->name);
  for (Dataset& dataset : datasets_)
    catalog.Put(std::make_shared<const Dataset>(std::move(dataset)));
  for (Table& table : tables_) catalog.Put(std::make_shared<const Table>(std::move(table)));
  for (Routine& routine : routines_)
    catalog.Put(std::make_shared<const Routine>(std::move(routine)));
}

Catalog Change::Publish(Retired retired, size_t record_count) {
  const std::scoped_lock lock(database_.mutex_);
  Catalog& catalog = database_.catalog_;
  ApplyTo(catalog);
  if (retired.kept_until_micros != 0) {
    std::deque<Retired>& past = database_.retired_;
    const auto place =
        std::ranges::upper_bound(past, retired.retired_micros, {}, &Retired::retired_micros);
    past.insert(place, std::move(retired));
  }
  std::ranges::copy(released_, std::back_inserter(database_.released_));
  database_.new_record_count_ += record_count;
  return catalog;
}

Catalog Change::CommitPrivately() {
  const int64_t now = database_.NewCommitTime();
  for (Table& table : tables_) {
    Stamp(table.metadata, now);
    table.version_micros = now;
  }
  NoteWrites(now);
  if (connection_) connection_->CommitWithoutWaiting();
  ApplyTo(catalog_);
  return catalog_;
}

Catalog Change::Commit(std::optional<Record> job, bool waits_for_disk) {
  if (stop_.stop_requested()) throw error::Cancelled();
  const int64_t now = database_.NewCommitTime();
  for (Dataset& dataset : datasets_) Stamp(dataset.metadata, now);
  for (Table& table : tables_) Stamp(table.metadata, now);
  for (Routine& routine : routines_) Stamp(routine.metadata, now);
  Retired retired = CollectRetired(now);
  std::vector<Record> records = CollectRecords(retired);
  const size_t record_count = records.size();
  if (record_count > 0) {
    AppendRecords(connection(), kCatalogRecords, std::move(records));
    if (job) AppendRecords(connection(), kJobRecords, {std::move(*job)});
  }
  NoteWrites(now);
  if (connection_) connection_->CommitWithoutWaiting();
  connection_.reset();
  if (record_count > 0 && waits_for_disk) database_.AwaitDisk();
  return Publish(std::move(retired), record_count);
}

}  // namespace dremlin::storage
