#include "engine/duckdb/storage/few_rows.h"

#include <deque>

#include "base/clock.h"
#include "catalog/column_values.h"
#include "engine/duckdb/storage/conversion.h"
#include "engine/duckdb/storage/layout.h"
#include "engine/duckdb/storage/stored_source.h"
#include "sql/rewrite/constant_rows.h"
#include "types/row_batches.h"

namespace dremlin::storage {
namespace {

std::shared_ptr<const RowSource> WholeSource(const sql::plan::Query& query) {
  const auto* scan = query.relation->As<sql::plan::Scan>();
  if (scan == nullptr || !scan->source->rows) return nullptr;
  const size_t count = scan->source->rows->ColumnTypes().size();
  if (scan->outputs.size() != count || query.columns.size() != count) return nullptr;
  for (size_t i = 0; i < count; ++i) {
    const auto& [column, index] = scan->outputs[i];
    if (index != i || column.id != query.columns[i].id) return nullptr;
  }
  return scan->source->rows;
}

// Makes the table's columns, hidden ones included, from each batch.
class Appender {
 public:
  Appender(const Schema& schema, RowTally& tally)
      : tally_(tally),
        is_change_set_(FindField(schema, kChangedRowColumn)),
        table_(tally.table()),
        given_time_(FindField(schema, FieldOf(Pseudocolumn::kPartitionTime).name)) {
    for (const Field& field : table_.schema) {
      const std::optional<size_t> index = FindField(schema, field.name);
      origins_.push_back({index, Conversion(index ? schema[*index] : field, field)});
    }
  }

  void Append(Connection& connection, const Batch& batch) const {
    const size_t rows = batch.rows();
    std::deque<Column> made;
    std::vector<ColumnView> columns;
    for (size_t i = 0; i < origins_.size(); ++i) columns.push_back(Stored(batch, i, made));
    Column partitions(kInt64, rows);
    for (size_t row = 0; row < rows; ++row) partitions.Set(row, Partition(batch, columns, row));
    Column ids(kInt64, rows);
    tally_.AddRows({partitions.View(), columns, rows}, ids);
    Column writes(kInt64, rows);
    for (size_t row = 0; row < rows; ++row) {
      writes.Set(row, MarkOf(tally_.write_id(), is_change_set_ && !IsNew(batch, row)));
    }
    columns.insert(columns.end(), {writes.View(), partitions.View(), ids.View()});
    connection.Append(RowsTable(table_.stored.id), names_, columns, rows);
  }

 private:
  struct Origin {
    std::optional<size_t> index;
    Conversion conversion;
  };

  ColumnView Stored(const Batch& batch, size_t column, std::deque<Column>& made) const {
    const auto& [index, conversion] = origins_[column];
    const Field& field = table_.schema[column];
    if (index && !conversion.changes_values() && field.mode != Mode::kRepeated) {
      return batch.columns()[*index];
    }
    const Value absent = Value::Null(field.type());
    Column& stored = made.emplace_back(field.type(), batch.rows());
    for (size_t row = 0; row < batch.rows(); ++row) {
      conversion.Write(index ? batch.At(row, *index) : absent.cell(), {stored, row});
    }
    return stored.View();
  }

  PartitionKey Partition(const Batch& batch, std::span<const ColumnView> stored, size_t row) const {
    if (!table_.is_partitioned()) return kNullPartition;
    if (partition_column_)
      return PartitionOf(table_.partitioning, {stored[*partition_column_], row});
    if (tally_.only_partition()) return *tally_.only_partition();
    const bool is_given = given_time_ && !batch.At(row, *given_time_).is_null();
    if (given_time_ && !is_given && !IsNew(batch, row)) return kUnpartitioned;
    return PartitionOf(table_.partitioning, is_given ? batch.At(row, *given_time_) : now_.cell());
  }

  bool IsNew(const Batch& batch, size_t row) const {
    return is_change_set_ && batch.At(row, 0).is_null();
  }

  RowTally& tally_;
  const bool is_change_set_;
  const Table& table_;
  const std::optional<size_t> given_time_;
  const std::optional<size_t> partition_column_ =
      table_.is_partitioned() && !IsByIngestionTime(table_.partitioning)
          ? FindField(table_.schema, PartitionColumn(table_.partitioning))
          : std::nullopt;
  const Value now_ = Value::Of(kTimestamp, Timestamp{NowMicros()});
  std::vector<Origin> origins_;
  const std::vector<std::string> names_ = StoredColumnsOf(table_).names;
};

}  // namespace

std::shared_ptr<const RowSource> FewRowsOf(const sql::plan::Query& query) {
  std::shared_ptr<const RowSource> rows = WholeSource(query);
  if (!rows) rows = sql::KnownRows(query);
  return rows && rows->EstimatedRows() <= kFewRows ? rows : nullptr;
}

void AppendFewRows(Connection& connection, const RowSource& rows, const Schema& schema,
                   RowTally& tally) {
  const Appender appender(schema, tally);
  ForEachBatch(rows, [&](const Batch& batch) { appender.Append(connection, batch); });
}

}  // namespace dremlin::storage
