// A created stream is a table in a hidden dataset. It holds the rows that do not show yet, and the
// stream's state, so that both change in the same commit as the stream's own table.
#include "warehouse/changes/write_streams.h"

#include "base/ids.h"
#include "base/json_fields.h"
#include "catalog/table_history.h"
#include "sql/plan/build.h"
#include "warehouse/access/rights.h"
#include "warehouse/changes/definitions.h"
#include "warehouse/changes/write.h"

namespace dremlin::warehouse {
namespace {

using Cause = StreamError::Cause;
using StreamType = WriteStream::Type;

constexpr const char* kStateField = "dremlinWriteStream";
// As in BigQuery, a stream that is not used for this long is gone.
constexpr int64_t kIdleMicros = 3 * kMicrosPerDay;
constexpr int64_t kBufferedIdleMicros = 7 * kMicrosPerDay;
// Dropping a buffer's flushed rows costs as much as several appends.
constexpr int64_t kMaxFlushedRowsKept = 100'000;

struct StreamState {
  StreamType type = StreamType::kCommitted;
  std::string table;
  int64_t table_creation_micros = 0;  // A table that was made anew has none of the old streams.
  int64_t rows = 0;
  int64_t shown_rows = 0;
  bool is_finalized = false;
  int64_t commit_micros = 0;
  // The table's id for each held column. Where there are none, the names match.
  std::vector<ColumnId> column_ids;

  NLOHMANN_DEFINE_TYPE_INTRUSIVE_WITH_DEFAULT(StreamState, type, table, table_creation_micros, rows,
                                              shown_rows, is_finalized, commit_micros, column_ids)
};

TableName HolderName(const WriteStreamName& name) {
  return {name.table.project, access::kStreamsDataset, name.id};
}

TableName Undecorated(const TableName& name) { return DecoratedName::Parse(name).name; }

// The table that streams write to. Whoever may write it may use its streams.
class Target {
 public:
  Target(const Context& context, const Catalog& catalog, const TableName& name) {
    const DecoratedName parts = DecoratedName::Parse(name);
    access::Require(context, catalog, access::Level::kWrite, parts.name);
    if (parts.time) throw error::Invalid("Cannot write to a table decorator with a time");
    table_ = catalog.GetTable(parts.name);
    RequireWritable(*table_, "Write streams");
    if (table_->schema.empty()) throw error::Invalid("The destination table has no schema.");
    if (parts.partition_id)
      partition_ = ParsePartitionId(table_->partitioning, *parts.partition_id);
  }

  const Table& table() const { return *table_; }

  // Rows are decoded before the table is locked, so a column may have been renamed meanwhile.
  void CheckHas(const Schema& columns) const {
    if (columns == table_->schema) return;
    for (const Field& field : columns) {
      if (FindField(table_->schema, field.name)) continue;
      throw error::Invalid("The destination table no longer has the column {}", field.name);
    }
  }

  void Insert(Write& write, const std::vector<storage::Rows>& parts) const {
    if (parts.empty()) return;
    Table table = *table_;
    for (const storage::Rows& rows : parts) {
      storage::TableWriter(write, table).Insert(rows, partition_);
    }
    write.Put(std::move(table));
  }

 private:
  TablePtr table_;
  std::optional<PartitionKey> partition_;
};

struct Stream {
  static Stream Find(const Catalog& catalog, const WriteStreamName& name, const Target& target) {
    if (name.is_default()) {
      throw StreamError(Cause::kWrongType, name, "This is not supported on the default stream");
    }
    const TablePtr holder = catalog.FindTable(HolderName(name));
    if (holder && holder->metadata.kept_fields.contains(kStateField)) {
      const auto state =
          Json::parse(holder->metadata.kept_fields.at(kStateField)).get<StreamState>();
      if (state.table == name.table.table &&
          state.table_creation_micros == target.table().metadata.creation_micros) {
        return {name, *holder, state};
      }
    }
    throw StreamError(Cause::kStreamNotFound, name, "Stream is not found");
  }

  void CheckAppend(std::optional<int64_t> offset) const {
    if (state.is_finalized) {
      throw StreamError(Cause::kFinalized, name,
                        "Stream has been finalized and cannot be appended");
    }
    if (!offset || offset == state.rows) return;
    const bool is_taken = offset < state.rows;
    throw StreamError(is_taken ? Cause::kOffsetTaken : Cause::kOffsetTooFar, name,
                      fmt::format("The offset is {} stream, expected offset {}, received {}",
                                  is_taken ? "within" : "beyond", state.rows, *offset));
  }

  void CheckCommit() const {
    if (state.type != StreamType::kPending) {
      throw StreamError(Cause::kWrongType, name, "Only a PENDING stream can be committed");
    }
    if (state.commit_micros != 0) {
      throw StreamError(Cause::kAlreadyCommitted, name, "Stream is already committed");
    }
    if (!state.is_finalized) throw StreamError(Cause::kWrongState, name, "Stream is not finalized");
  }

  void Hold(Write& write, const storage::Rows& rows, const Table& table) {
    if (holder.schema != table.schema || state.column_ids != table.column_ids) {
      const auto before = std::make_shared<const Table>(holder);
      holder.schema = WithPresentNames(holder.schema, state.column_ids, table);
      holder.SetSchema(table.schema);
      state.column_ids = table.column_ids;
      storage::TableWriter(write, holder).FollowSchema(before);
    }
    storage::TableWriter(write, holder).Insert(rows);
  }

  // The held rows that do not show yet, up to but not at the offset. They lie in order of arrival.
  storage::Rows RowsToShow(int64_t end, const Table& table) const {
    storage::Rows rows =
        storage::RowsOf(holder, {storage::TableSlice::Of(std::make_shared<const Table>(holder))});
    rows.schema = WithPresentNames(std::move(rows.schema), state.column_ids, table);
    const sql::plan::Limit range{end - state.shown_rows,
                                 state.shown_rows - (state.rows - holder.RowCount())};
    rows.query.relation = sql::plan::Over({rows.query.relation}, range);
    return rows;
  }

  void Put(Write& write) {
    if (state.shown_rows == state.rows &&
        (state.is_finalized || holder.RowCount() > kMaxFlushedRowsKept)) {
      holder.stored = {};
    }
    holder.metadata.kept_fields[kStateField] = Json(state).dump();
    holder.expiration_micros =
        NowMicros() + (state.type == StreamType::kBuffered ? kBufferedIdleMicros : kIdleMicros);
    write.Put(holder);
  }

  WriteStreamName name;
  Table holder;
  StreamState state;
};

// A change of one created stream, and of its table.
struct StreamChange {
  StreamChange(const Context& context, const WriteStreamName& name)
      : write(context, {Undecorated(name.table), HolderName(name)}, Write::Kind::kStream),
        target(context, write.catalog(), name.table),
        stream(Stream::Find(write.catalog(), name, target)) {}

  void Commit() {
    stream.Put(write);
    write.Commit();
  }

  Write write;
  Target target;
  Stream stream;
};

}  // namespace

StreamError::StreamError(Cause cause, const WriteStreamName& stream, std::string message)
    : Error(Reason::kInvalid, std::move(message), stream.ToString()), cause_(cause) {}

WriteStream CreateWriteStream(const Context& context, const TableName& table, StreamType type) {
  const Target target(context, context.catalog(), table);
  const WriteStreamName name{table, RandomId()};
  Stream stream{name,
                {.name = HolderName(name)},
                {type, table.table, target.table().metadata.creation_micros}};
  stream.holder.SetSchema(target.table().schema);
  CreateDataset({.warehouse = context.warehouse, .principal = context.warehouse->owner()},
                {.name = stream.holder.name.parent(), .max_time_travel_hours = kMinTimeTravelHours},
                IfExists::kSkip);
  Write write(context, {stream.holder.name}, Write::Kind::kStream);
  write.catalog().GetDataset(stream.holder.name.parent());
  stream.Put(write);
  write.Commit();
  return GetWriteStream(context, name);
}

WriteStream GetWriteStream(const Context& context, const WriteStreamName& name) {
  const Catalog catalog = context.warehouse->catalog();
  const Target target(context, catalog, name.table);
  WriteStream found{.name = name,
                    .creation_micros = target.table().metadata.creation_micros,
                    .schema = target.table().schema,
                    .location = catalog.GetDataset(name.table.parent())->location};
  if (!name.is_default()) {
    const Stream stream = Stream::Find(catalog, name, target);
    found.type = stream.state.type;
    found.creation_micros = stream.holder.metadata.creation_micros;
    if (stream.state.commit_micros != 0) found.commit_micros = stream.state.commit_micros;
  }
  if (found.type == StreamType::kCommitted) found.commit_micros = found.creation_micros;
  return found;
}

std::optional<int64_t> AppendToStream(const Context& context, const WriteStreamName& name,
                                      const Schema& schema, std::shared_ptr<const Batch> rows,
                                      std::optional<int64_t> offset) {
  const auto count = static_cast<int64_t>(rows->rows());
  const storage::Rows scan{schema,
                           storage::ScanOf(SourceOfBatches(TypesOf(schema), {std::move(rows)}))};
  if (name.is_default()) {
    if (offset) throw error::Invalid("An offset cannot be given for the default stream");
    Write write(context, {Undecorated(name.table)});
    const Target target(context, write.catalog(), name.table);
    target.CheckHas(schema);
    target.Insert(write, {scan});
    write.Commit();
    return std::nullopt;
  }
  StreamChange change(context, name);
  StreamState& state = change.stream.state;
  change.stream.CheckAppend(offset);
  change.target.CheckHas(schema);
  state.rows += count;
  if (state.type == StreamType::kCommitted) {
    change.target.Insert(change.write, {scan});
    state.shown_rows = state.rows;
  } else {
    change.stream.Hold(change.write, scan, change.target.table());
  }
  change.Commit();
  return state.rows - count;
}

int64_t FinalizeStream(const Context& context, const WriteStreamName& name) {
  StreamChange change(context, name);
  change.stream.state.is_finalized = true;
  change.Commit();
  return change.stream.state.rows;
}

void FlushStream(const Context& context, const WriteStreamName& name, int64_t offset) {
  StreamChange change(context, name);
  StreamState& state = change.stream.state;
  if (state.type != StreamType::kBuffered) {
    throw StreamError(Cause::kWrongType, name, "Only a BUFFERED stream can be flushed");
  }
  if (offset >= state.rows) {
    throw StreamError(Cause::kOffsetTooFar, name,
                      fmt::format("Offset {} is beyond the end of the stream, which has {} rows",
                                  offset, state.rows));
  }
  if (offset < state.shown_rows) {
    throw StreamError(Cause::kOffsetTaken, name,
                      fmt::format("Offset {} is already flushed", offset));
  }
  change.target.Insert(change.write, {change.stream.RowsToShow(offset + 1, change.target.table())});
  state.shown_rows = offset + 1;
  change.Commit();
}

StreamCommit CommitStreams(const Context& context, const TableName& table,
                           const std::vector<WriteStreamName>& names) {
  std::set<TableName> locked = {Undecorated(table)};
  for (const WriteStreamName& name : names) {
    if (name.table != table) {
      throw error::Invalid("Stream {} does not belong to {}", name.ToString(), table.ToString());
    }
    if (!locked.insert(HolderName(name)).second) {
      throw error::Invalid("Stream {} is named twice", name.ToString());
    }
  }
  Write write(context, {locked.begin(), locked.end()}, Write::Kind::kStream);
  const Target target(context, write.catalog(), table);
  StreamCommit commit{.micros = NowMicros()};
  std::vector<storage::Rows> rows;
  for (const WriteStreamName& name : names) {
    try {
      Stream stream = Stream::Find(write.catalog(), name, target);
      stream.CheckCommit();
      if (stream.state.rows > 0)
        rows.push_back(stream.RowsToShow(stream.state.rows, target.table()));
      stream.state.shown_rows = stream.state.rows;
      stream.state.commit_micros = commit.micros;
      stream.Put(write);
    } catch (const StreamError& failure) {
      commit.errors.push_back(failure);
    }
  }
  if (!commit.errors.empty()) return commit;
  target.Insert(write, rows);
  write.Commit();
  return commit;
}

}  // namespace dremlin::warehouse
