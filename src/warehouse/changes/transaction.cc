#include "warehouse/changes/transaction.h"

#include "base/ids.h"
#include "warehouse/changes/write.h"
#include "warehouse/ddl/row_access.h"

namespace dremlin::warehouse {
namespace {

// Appends conflict with nothing but a change of the table's definition.
bool Conflicts(const Table& seen, const TablePtr& latest, const storage::PrivateRows& rows) {
  if (!latest || latest->metadata.creation_micros != seen.metadata.creation_micros ||
      latest->column_ids != seen.column_ids || TypesOf(latest->schema) != TypesOf(seen.schema) ||
      !std::ranges::equal(latest->schema, seen.schema, {}, &Field::name, &Field::name)) {
    return true;
  }
  return rows.removals_id != 0 && seen.stored.id != 0 &&
         (latest->stored.id != seen.stored.id ||
          latest->stored.last_removal != seen.stored.last_removal);
}

}  // namespace

Transaction::Transaction(Warehouse& warehouse)
    : warehouse_(warehouse), id_(RandomId()), catalog_(warehouse.catalog()) {}

Transaction::~Transaction() {
  while (!private_rows_.empty()) Discard(private_rows_.begin()->first);
  for (const int64_t id : created_storage_) warehouse_.database().Release(id);
}

void Transaction::Discard(const TableName& name) {
  const auto found = private_rows_.find(name);
  if (found == private_rows_.end()) return;
  warehouse_.database().Release(found->second.added.stored.id);
  warehouse_.database().Release(found->second.removals_id);
  private_rows_.erase(found);
}

std::vector<storage::TableSlice> Transaction::SlicesOf(const TablePtr& table) const {
  std::vector<storage::TableSlice> slices = {storage::TableSlice::Of(table)};
  if (const auto found = private_rows_.find(table->name); found != private_rows_.end()) {
    slices.push_back(storage::TableSlice::Of(std::make_shared<const Table>(found->second.added)));
    for (storage::TableSlice& slice : slices) slice.removals_id = found->second.removals_id;
  }
  return slices;
}

void Transaction::WritePrivately(const Context& context, const TablePtr& table,
                                 const std::function<void(storage::TableWriter&)>& write) {
  storage::PrivateRows rows{*table};
  rows.added.stored = {};
  if (const auto found = private_rows_.find(table->name); found != private_rows_.end()) {
    rows = found->second;
  }
  storage::Change change(warehouse_.database(), {}, context.stop_token());
  storage::TableWriter writer(change, rows);
  write(writer);
  change.Commit();
  private_rows_[table->name] = std::move(rows);
}

void Transaction::See(DatasetPtr dataset) {
  if (!catalog_.FindDataset(dataset->name)) catalog_.Put(std::move(dataset));
}

void Transaction::Redefine(Catalog catalog, const std::vector<TableName>& names) {
  catalog_ = std::move(catalog);
  for (const TableName& name : names) {
    Discard(name);
    redefined_.insert(name);
    if (const TablePtr table = catalog_.FindTable(name))
      created_storage_.push_back(table->stored.id);
  }
}

Table Transaction::TableToCommit(const Catalog& latest, const TableName& name) const {
  const TablePtr seen = catalog_.GetTable(name);
  if (redefined_.contains(name)) return *seen;
  const TablePtr table = latest.FindTable(name);
  if (Conflicts(*seen, table, private_rows_.at(name))) {
    throw error::InvalidQuery(
        "Transaction is aborted due to concurrent update against table {}. Transaction ID: {}.",
        name.ToString(), id_);
  }
  return *table;
}

void Transaction::Commit(const Context& context) {
  std::set<TableName> names = redefined_;
  for (const auto& [name, rows] : private_rows_) names.insert(name);
  if (names.empty()) return;
  Write write(context, {names.begin(), names.end()}, Write::Kind::kDml);
  for (const TableName& name : names) {
    if (redefined_.contains(name) && !catalog_.FindTable(name)) {
      if (TablePtr dropped = write.catalog().FindTable(name)) write.Remove(std::move(dropped));
      continue;
    }
    Table table = TableToCommit(write.catalog(), name);
    if (const auto rows = private_rows_.find(name); rows != private_rows_.end()) {
      ddl::RequireAllRows(context, table);
      storage::TableWriter(write, table).Merge(rows->second);
    }
    write.Put(std::move(table));
  }
  write.Commit();
}

}  // namespace dremlin::warehouse
