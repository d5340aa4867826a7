#include "engine/duckdb/storage/scan_sql.h"

#include <fmt/ranges.h>

#include <random>

#include "engine/duckdb/storage/layout.h"
#include "engine/duckdb/vectors.h"

namespace dremlin::storage {
namespace {

std::string NullOf(const Type& type) { return "NULL::" + engine::TypeSql(type); }

// The engine's parser recurses once for each operand of a chain, so a long one is balanced.
std::string UnionOf(std::span<const std::string> selects) {
  if (selects.size() == 1) return selects[0];
  const size_t half = selects.size() / 2;
  return fmt::format("({}) UNION ALL ({})", UnionOf(selects.first(half)),
                     UnionOf(selects.subspan(half)));
}

std::string EmptyScanSql(const sql::plan::Scan& scan) {
  std::vector<std::string> columns;
  for (const auto& output : scan.outputs) columns.push_back(NullOf(output.column.type));
  if (columns.empty()) columns.emplace_back("1");
  return fmt::format("SELECT {} WHERE false", fmt::join(columns, ", "));
}

void Convert(const functions::KernelCall& call) {
  const Conversion& conversion = StateOf<const Conversion>(call);
  for (size_t row = 0; row < call.rows; ++row) {
    conversion.Write({call.arguments[1], row}, {call.result, row});
  }
}

}  // namespace

std::string PartitionCondition(const std::vector<PartitionKey>& partitions) {
  if (partitions.size() == 1) return fmt::format("p = {}", partitions[0]);
  // The range is what lets the engine skip row groups.
  return fmt::format("p BETWEEN {} AND {} AND p IN ({})", partitions.front(), partitions.back(),
                     fmt::join(partitions, ", "));
}

StoredLowering::StoredLowering(Connection& connection)
    : connection_(connection),
      lowering_([this](const sql::plan::Scan& scan) { return ScanSql(scan); }) {}

std::string StoredLowering::Call(void (*kernel)(const functions::KernelCall&), const void* state,
                                 const Type& result,
                                 std::vector<engine::Lowering::Argument> arguments) {
  arguments.insert(arguments.begin(),
                   {fmt::format("{}::BIGINT", std::bit_cast<int64_t>(state)), kInt64});
  return lowering_.Call({.run = kernel, .can_fail = true}, result, arguments);
}

std::string StoredLowering::Converted(std::string value, const Field& from, const Field& to) {
  const Conversion& conversion = conversions_.emplace_back(from, to);
  if (conversion.changes_values()) {
    return Call(Convert, &conversion, to.type(), {{std::move(value), from.type()}});
  }
  if (to.mode != Mode::kRepeated) return value;
  return fmt::format("coalesce({}, []::{})", value, engine::TypeSql(to.type()));
}

std::string StoredLowering::ScanSql(const sql::plan::Scan& scan) {
  const auto& source = static_cast<const StoredSource&>(*scan.source);
  std::vector<std::string> selects;
  for (const TableSlice& slice : source.pruned ? *source.pruned : source.slices) {
    if (!slice.partitions.empty()) selects.push_back(SliceSql(scan, source, slice));
  }
  return selects.empty() ? EmptyScanSql(scan) : UnionOf(selects);
}

std::string StoredLowering::SliceSql(const sql::plan::Scan& scan, const StoredSource& source,
                                     const TableSlice& slice) {
  std::vector<std::string> columns;
  for (const auto& [column, index] : scan.outputs) {
    columns.push_back(
        index < source.schema.size()
            ? ColumnSql(source.schema[index], *slice.table)
            : PseudocolumnSql(source.pseudocolumns[index - source.schema.size()], slice));
  }
  if (columns.empty()) columns.emplace_back("1");

  const StoredRows& stored = slice.table->stored;
  scanned_.insert(stored.id);
  const std::string rows =
      source.history ? ChangedRows(stored, *source.history) : CurrentRows(stored);
  std::vector<std::string> conditions;
  if (slice.partitions.size() < stored.partitions().size()) {
    conditions.push_back(PartitionCondition(slice.partitions));
  }
  if (slice.removals_id != 0) {
    conditions.push_back(
        fmt::format("r NOT IN (SELECT r FROM {})", RemovalsTable(slice.removals_id)));
  }
  if (source.sample_percent) conditions.push_back(SampleCondition(rows, *source.sample_percent));
  return fmt::format("SELECT {} FROM {}{}{}", fmt::join(columns, ", "), rows,
                     conditions.empty() ? "" : " WHERE ", fmt::join(conditions, " AND "));
}

std::string StoredLowering::ColumnSql(const Field& field, const Table& table) {
  const std::optional<size_t> index = FindField(table.schema, field.name);
  if (!index) return NullOf(field.type());
  const Field& stored = table.schema[*index];
  std::string name = ColumnName(table.column_ids[*index]);
  return stored.type() == field.type() ? name : Converted(std::move(name), stored, field);
}

std::string StoredLowering::PseudocolumnSql(Pseudocolumn pseudocolumn, const TableSlice& slice) {
  switch (pseudocolumn) {
    case Pseudocolumn::kPartitionTime:
      return fmt::format("make_timestamp(CASE WHEN p < {} THEN p END)", kUnpartitioned);
    case Pseudocolumn::kPartitionDate:
      return PseudocolumnSql(Pseudocolumn::kPartitionTime, slice) + "::DATE";
    case Pseudocolumn::kTableSuffix:
      return lowering_.Constant(Value::String(slice.suffix));
    case Pseudocolumn::kChangeType:
      return "CASE WHEN is_removal THEN 'DELETE' WHEN event % 2 = 1 THEN 'UPDATE' ELSE 'INSERT' "
             "END";
    case Pseudocolumn::kChangeTimestamp:
      return "make_timestamp(micros)";
    case Pseudocolumn::kChangeIsForUpdate:
      return "(is_removal AND event % 2 = 1)";
    case Pseudocolumn::kRowId:
      break;
  }
  return "r";
}

// The connection's snapshot may hold writes that are later than the catalog's. They are rare, so
// only then is there a filter, and only after a removal a union with the history.
std::string StoredLowering::CurrentRows(const StoredRows& stored) {
  connection_.Begin();
  DatabaseFile::LastWrites last = connection_.file().LastWritesTo(stored.id);
  if (last.write == 0 && !connection_.HasTable(RowsTable(stored.id))) {
    throw error::Invalid(
        "The version of a table that the job reads has made way for those of other tables");
  }
  // Nothing is noted of a transaction's own rows, or of rows that were dropped after the snapshot.
  if (last.write == 0 || connection_.HasWritten(stored.id)) last = {INT64_MAX, INT64_MAX};
  if (last.write <= stored.last_write) return RowsTable(stored.id);
  const std::string kept =
      fmt::format("SELECT * FROM {} WHERE w <= {}", RowsTable(stored.id), stored.last_write);
  if (last.removal <= stored.last_write || !connection_.HasTable(HistoryTable(stored.id))) {
    return '(' + kept + ')';
  }
  return fmt::format("({0} UNION ALL BY NAME SELECT * FROM {1} WHERE w <= {2} AND d > {2})", kept,
                     HistoryTable(stored.id), stored.last_write);
}

std::string StoredLowering::ChangedRows(const StoredRows& stored,
                                        const StoredSource::History& history) {
  std::vector<std::string> events;
  const auto add = [&](const std::string& table, bool is_removal) {
    events.push_back(fmt::format("SELECT *, {} AS event, {} AS is_removal FROM {}",
                                 is_removal ? 'd' : 'w', is_removal, table));
  };
  add(RowsTable(stored.id), false);
  if (connection_.HasTable(HistoryTable(stored.id))) {
    add(HistoryTable(stored.id), false);
    if (!history.only_appends) add(HistoryTable(stored.id), true);
  }
  return fmt::format(
      "(SELECT * FROM ({}) JOIN commits ON write = event + {} WHERE storage = {} AND write <= {} "
      "AND micros >= {} AND micros < {})",
      fmt::join(events, " UNION ALL BY NAME "), history.only_appends ? "0" : "event % 2", stored.id,
      stored.last_write, history.start_micros, history.end_micros);
}

// BigQuery samples whole blocks, and at least one, so a small table comes back whole.
std::string StoredLowering::SampleCondition(const std::string& rows, double percent) {
  std::vector<int64_t> blocks =
      connection_.SelectNumbers(fmt::format("SELECT DISTINCT r >> {} FROM {}", kBlockShift, rows));
  if (blocks.empty() || percent == 0) return "false";
  std::ranges::shuffle(blocks, std::mt19937(std::random_device()()));
  blocks.resize(
      std::max<size_t>(1, std::llround(static_cast<double>(blocks.size()) * percent / 100)));
  std::vector<std::string> ranges;
  for (const int64_t block : blocks) {
    ranges.push_back(
        fmt::format("(r >= {} AND r < {})", block << kBlockShift, (block + 1) << kBlockShift));
  }
  return fmt::format("({})", fmt::join(ranges, " OR "));
}

}  // namespace dremlin::storage
