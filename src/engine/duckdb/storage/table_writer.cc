#include "engine/duckdb/storage/table_writer.h"

#include <fmt/ranges.h>

#include "base/clock.h"
#include "catalog/table_history.h"
#include "engine/duckdb/storage/few_changes.h"
#include "engine/duckdb/storage/few_rows.h"
#include "engine/duckdb/storage/layout.h"
#include "engine/duckdb/storage/row_order.h"
#include "engine/duckdb/vectors.h"
#include "sql/plan/properties.h"

namespace dremlin::storage {
namespace {

// A change set starts with the row's id and whether the row is deleted.
constexpr size_t kChangeSetPrefix = 2;
// Scanning this many rows costs about as much as joining one.
constexpr int64_t kRowsWorthOneJoinedRow = 10;

std::vector<std::string> ColumnNames(const Table& table) {
  std::vector<std::string> names;
  for (const ColumnId id : table.column_ids) names.push_back(ColumnName(id));
  return names;
}

std::string AbsentValue(const Field& field) {
  return (field.mode == Mode::kRepeated ? "[]::" : "NULL::") + engine::TypeSql(field.type());
}

std::string MarkedWrite(std::string write, std::string_view is_update) {
  return is_update.empty() ? std::move(write) : fmt::format("{} - ({})::BIGINT", write, is_update);
}

bool NeedsRewrite(const Table& before, const Table& after) {
  for (size_t i = 0; i < after.schema.size(); ++i) {
    const auto earlier = std::ranges::find(before.column_ids, after.column_ids[i]);
    const Field& field = after.schema[i];
    // The engine could only fill a new column with NULL, where an array must be empty.
    if (earlier == before.column_ids.end()
            ? field.mode == Mode::kRepeated
            : before.schema[earlier - before.column_ids.begin()].type() != field.type()) {
      return true;
    }
  }
  return false;
}

Rows RowsWith(const Table& definition, std::vector<TableSlice> slices,
              std::vector<Pseudocolumn> pseudocolumns) {
  auto source = std::make_shared<StoredSource>();
  source->schema = definition.schema;
  source->slices = std::move(slices);
  Schema schema = definition.schema;
  if (IsByIngestionTime(definition.partitioning)) {
    pseudocolumns.push_back(Pseudocolumn::kPartitionTime);
  }
  std::ranges::transform(pseudocolumns, std::back_inserter(schema), FieldOf);
  source->pseudocolumns = std::move(pseudocolumns);
  sql::plan::Query query = ScanOf(std::move(source), TypesOf(schema));
  return {std::move(schema), std::move(query)};
}

}  // namespace

Rows RowsOf(const Table& definition, std::vector<TableSlice> slices) {
  return RowsWith(definition, std::move(slices), {});
}

TableWriter::TableWriter(Change& change, Table& table)
    : change_(change), connection_(change.connection()), table_(table), lowering_(connection_) {}

TableWriter::TableWriter(Change& change, PrivateRows& rows) : TableWriter(change, rows.added) {
  private_rows_ = &rows;
}

void TableWriter::CreateRowsTable() {
  const auto [names, types] = StoredColumnsOf(table_);
  table_.stored.id = connection_.file().NewId();
  connection_.CreateTable(RowsTable(table_.stored.id), names, types);
}

std::string TableWriter::TallySql(void (*kernel)(const functions::KernelCall&), RowTally& tally,
                                  std::string number) {
  std::vector<engine::Lowering::Argument> arguments = {{"p", kInt64}, {std::move(number), kInt64}};
  for (size_t i = 0; i < table_.schema.size(); ++i) {
    arguments.push_back({ColumnName(table_.column_ids[i]), table_.schema[i].type()});
  }
  return lowering_.Call(kernel, &tally, kInt64, std::move(arguments));
}

std::string TableWriter::PartitionSql(const Schema& schema, const std::vector<std::string>& values,
                                      RowTally& tally) {
  if (!table_.is_partitioned()) return fmt::format("{}::BIGINT", kNullPartition);
  if (!IsByIngestionTime(table_.partitioning)) {
    const size_t index = *FindField(table_.schema, PartitionColumn(table_.partitioning));
    return lowering_.Call(RowTally::Partition, &tally, kInt64,
                          {{values[index], table_.schema[index].type()}});
  }
  if (tally.only_partition()) return fmt::format("{}::BIGINT", *tally.only_partition());
  std::string time = fmt::format("make_timestamp({}::BIGINT)", NowMicros());
  if (const auto given = FindField(schema, FieldOf(Pseudocolumn::kPartitionTime).name)) {
    const bool may_be_new = FindField(schema, kChangedRowColumn).has_value();
    time = fmt::format("coalesce(o{}, CASE WHEN {} THEN {} ELSE make_timestamp({}) END)", *given,
                       may_be_new ? "o0 IS NULL" : "FALSE", time, kMicrosOfNoPartition);
  }
  return lowering_.Call(RowTally::Partition, &tally, kInt64, {{time, kTimestamp}});
}

RowCounts TableWriter::AddRows(std::optional<PartitionKey> partition,
                               const std::function<void(RowTally&)>& add) {
  if (table_.stored.id == 0) CreateRowsTable();
  const int64_t write = change_.write_id();
  RowTally tally(table_, write, private_rows_ != nullptr ? kFirstPrivateBlock : 1, partition);
  add(tally);
  connection_.NoteWritten(table_.stored.id);
  if (tally.counts().rows > 0) {
    table_.stored.last_write = write;
    table_.stored.partition_map = tally.TakePartitions();
  }
  return tally.counts();
}

std::string TableWriter::MarkSql(std::string_view is_update) {
  return MarkedWrite(fmt::format("{}::BIGINT", change_.write_id()), is_update);
}

// The columns of `select` are o0, o1 and so on. `mark`, if any, computes w from them.
RowCounts TableWriter::InsertSelect(const std::string& select, const Schema& schema,
                                    std::optional<PartitionKey> partition, std::string_view mark) {
  return AddRows(partition, [&](RowTally& tally) { RunInsert(select, schema, tally, mark); });
}

void TableWriter::RunInsert(const std::string& select, const Schema& schema, RowTally& tally,
                            std::string_view mark) {
  const std::vector<std::string> names = ColumnNames(table_);
  std::vector<std::string> values;
  std::string named_values;
  for (const Field& field : table_.schema) {
    const std::optional<size_t> index = FindField(schema, field.name);
    values.push_back(index ? lowering_.Converted(fmt::format("o{}", *index), schema[*index], field)
                           : AbsentValue(field));
    named_values += fmt::format("{} AS {}, ", values.back(), names[values.size() - 1]);
  }
  connection_.Execute(
      fmt::format("INSERT INTO {0} ({1}, w, p, r) SELECT {1}, w, p, {2} "
                  "FROM (SELECT {3}{4} AS w, {5} AS p FROM ({6}){7})",
                  RowsTable(table_.stored.id), fmt::join(names, ", "),
                  TallySql(RowTally::Add, tally, "0::BIGINT"), named_values,
                  mark.empty() ? MarkSql("") : std::string(mark),
                  PartitionSql(schema, values, tally), select, OrderClause(table_)));
}

// `retire` copies the rows to the history, and shows them to the tally.
void TableWriter::RemoveRows(const std::function<void(RowTally&)>& retire) {
  StoredRows& stored = table_.stored;
  if (stored.id == 0) return;
  RowTally tally(table_, change_.write_id(), 1);
  connection_.Delete(RowsTable(stored.id), [&] {
    retire(tally);
    return tally.TakeRemovedRowids();
  });
  connection_.NoteWritten(stored.id);
  if (tally.counts().rows == 0) return;
  stored.last_write = stored.last_removal = change_.write_id();
  stored.partition_map = tally.TakePartitions();
}

// For RemoveSelected. It has all columns, since a dropped one may yet be read by time travel.
std::string TableWriter::RowsWhere(const std::string& condition) const {
  return fmt::format("SELECT *, rowid AS place FROM {} WHERE {}", RowsTable(table_.stored.id),
                     condition);
}

void TableWriter::RemoveSelected(const std::string& select, std::string_view is_update) {
  RemoveRows([&](RowTally& tally) {
    const std::string history = HistoryTable(table_.stored.id);
    connection_.Execute(
        fmt::format("{} SELECT * EXCLUDE (place), {} AS d FROM ({})",
                    connection_.HasTable(history) ? "INSERT INTO " + history + " BY NAME"
                                                  : "CREATE TABLE " + history + " AS",
                    MarkedWrite(TallySql(RowTally::Remove, tally, "place"), is_update), select));
  });
}

RowCounts TableWriter::Insert(const Rows& rows, std::optional<PartitionKey> partition) {
  const std::shared_ptr<const RowSource> few = FewRowsOf(rows.query);
  if (few) {
    return AddRows(partition,
                   [&](RowTally& tally) { AppendFewRows(connection_, *few, rows.schema, tally); });
  }
  std::string select = lowering_.Select(rows.query);
  // A scan that starts late, as in a UNION ALL, would see what the statement has inserted.
  if (lowering_.HasScanned(table_.stored.id)) {
    select = fmt::format("WITH whole AS MATERIALIZED ({}) SELECT * FROM whole", select);
  }
  return InsertSelect(select, rows.schema, partition);
}

Schema TableWriter::ChangeSetSchema() const {
  Schema schema(kChangeSetPrefix);
  schema[0].name = kChangedRowColumn;
  std::ranges::copy(table_.schema, std::back_inserter(schema));
  if (IsByIngestionTime(table_.partitioning))
    schema.push_back(FieldOf(Pseudocolumn::kPartitionTime));
  return schema;
}

ChangeCounts TableWriter::ApplyInserts(sql::plan::Query changes) {
  return {.inserted = Insert({ChangeSetSchema(), std::move(changes)}).rows};
}

std::optional<ChangeCounts> TableWriter::ApplyFew(const sql::plan::Query& changes) {
  if (private_rows_ != nullptr || !PromisesFewChanges(table_, changes)) return std::nullopt;
  const std::vector<Type> types = sql::plan::ColumnTypes(changes);
  ChangeTally changed;
  const auto rows = SelectFewChanges(connection_, lowering_.Select(changes), types, changed);
  if (!rows) return std::nullopt;
  if (changed.removes_any()) {
    RemoveRows([&](RowTally& tally) { RetireFewRows(connection_, changed, tally); });
  }
  if (rows->EstimatedRows() > 0) {
    AddRows(std::nullopt,
            [&](RowTally& tally) { AppendFewRows(connection_, *rows, ChangeSetSchema(), tally); });
  }
  return changed.counts();
}

void TableWriter::RemovePrivately() {
  int64_t& id = private_rows_->removals_id;
  if (id == 0) {
    id = connection_.file().NewId();
    connection_.Execute(fmt::format("CREATE TABLE {} (r BIGINT)", RemovalsTable(id)));
  }
  connection_.Execute(
      fmt::format("INSERT INTO {} SELECT o0 FROM changes WHERE o0 IS NOT NULL", RemovalsTable(id)));
}

void TableWriter::RemoveChanged(const ChangeTally& changes, const std::vector<size_t>& unassigned) {
  const std::string fate = lowering_.Call(ChangeTally::Fates, &changes, kInt64, {{"r", kInt64}});
  // The range is what lets the engine skip row groups.
  std::string select = RowsWhere(fmt::format("r BETWEEN {} AND {} AND {} != {}", changes.least_id(),
                                             changes.greatest_id(), fate, int{ChangeTally::kKept}));
  if (!unassigned.empty() &&
      changes.counts().updated < table_.RowCount() / kRowsWorthOneJoinedRow) {
    std::vector<std::string> known;
    for (const size_t place : unassigned) {
      known.push_back(
          fmt::format("o{} AS {}", kChangeSetPrefix + place, ColumnName(table_.column_ids[place])));
    }
    select = fmt::format("SELECT t.* REPLACE ({}) FROM ({}) t JOIN changes ON r = o0",
                         fmt::join(known, ", "), select);
  }
  RemoveSelected(select, fmt::format("{} = {}", fate, int{ChangeTally::kUpdated}));
}

void TableWriter::InsertChanged(const ChangeTally& changes) {
  std::string select = "SELECT * FROM changes WHERE NOT o1";
  std::string mark = private_rows_ == nullptr ? MarkSql("o0 IS NOT NULL") : "coalesce(-o0, 0)";
  // An update of a transaction's own row is what that row was: an insert, or an update.
  if (changes.greatest_id() >> kBlockShift >= kFirstPrivateBlock) {
    select = fmt::format("SELECT c.*, w AS earlier FROM ({}) c LEFT JOIN {} ON r = o0", select,
                         RowsTable(table_.stored.id));
    mark = fmt::format("coalesce(earlier, {})", mark);
  }
  InsertSelect(select, ChangeSetSchema(), std::nullopt, mark);
}

ChangeCounts TableWriter::Apply(const sql::plan::Query& changes,
                                const std::vector<size_t>& unassigned) {
  if (const std::optional<ChangeCounts> counts = ApplyFew(changes)) return *counts;
  ChangeTally changed;
  connection_.Execute(fmt::format(
      "CREATE TEMP TABLE changes AS SELECT * REPLACE ({} AS o1) FROM ({})",
      lowering_.Call(ChangeTally::NoteAll, &changed, kBool, {{"o0", kInt64}, {"o1", kBool}}),
      lowering_.Select(changes)));
  if (changed.removes_any()) {
    private_rows_ != nullptr ? RemovePrivately() : RemoveChanged(changed, unassigned);
  }
  const ChangeCounts& counts = changed.counts();
  if (counts.inserted + counts.updated > 0) InsertChanged(changed);
  connection_.Execute("DROP TABLE changes");
  return counts;
}

void TableWriter::Merge(const PrivateRows& rows) {
  std::string was_updated;
  std::string is_update;
  if (rows.removals_id != 0) {
    const std::string removed = "SELECT r FROM " + RemovalsTable(rows.removals_id);
    if (rows.added.stored.id != 0) {
      const std::string updates = RowsTable(rows.added.stored.id) + " WHERE w < 0";
      was_updated = fmt::format("r IN (SELECT -w FROM {} AND r NOT IN ({}))", updates, removed);
      is_update = fmt::format("o{} IN (SELECT r FROM {})", rows.added.schema.size(), updates);
    }
    RemoveSelected(RowsWhere(fmt::format("r IN ({})", removed)), was_updated);
  }
  TableSlice slice = TableSlice::Of(std::make_shared<const Table>(rows.added));
  slice.removals_id = rows.removals_id;
  if (slice.partitions.empty()) return;
  const Rows added = RowsWith(rows.added, {std::move(slice)}, {Pseudocolumn::kRowId});
  InsertSelect(lowering_.Select(added.query), added.schema, std::nullopt, MarkSql(is_update));
}

void TableWriter::RemovePartitions(const std::vector<PartitionKey>& partitions) {
  if (!partitions.empty()) RemoveSelected(RowsWhere(PartitionCondition(partitions)));
}

void TableWriter::FollowSchema(const TablePtr& before) {
  if (before->stored.id == 0) return;
  if (NeedsRewrite(*before, table_)) {
    Rows rows = RowsOf(*before, {TableSlice::Of(before)});
    rows.schema = WithPresentNames(std::move(rows.schema), before->column_ids, table_);
    table_.stored = {};
    // The rows count as updated, since APPENDS has them from the earlier storage.
    InsertSelect(lowering_.Select(rows.query), rows.schema, std::nullopt, MarkSql("true"));
    return;
  }
  for (size_t i = 0; i < table_.schema.size(); ++i) {
    if (table_.column_ids[i] < before->next_column_id) continue;
    for (const std::string& name : {RowsTable(table_.stored.id), HistoryTable(table_.stored.id)}) {
      if (!connection_.HasTable(name)) continue;
      connection_.Execute(fmt::format("ALTER TABLE {} ADD COLUMN {} {}", name,
                                      ColumnName(table_.column_ids[i]),
                                      engine::TypeSql(table_.schema[i].type())));
    }
  }
}

}  // namespace dremlin::storage
