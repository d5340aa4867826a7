#include "warehouse/query/table_rows.h"

#include "catalog/column_values.h"
#include "sql/plan/build.h"
#include "warehouse/access/rights.h"
#include "warehouse/changes/write.h"
#include "warehouse/ddl/row_access.h"
#include "warehouse/jobs/jobs.h"
#include "warehouse/query/partitions_summary.h"
#include "warehouse/query/time_travel.h"

namespace dremlin::warehouse {
namespace {

// Stops the engine, which would otherwise read all the rows that a full page has no room for.
struct VisitEnded : std::exception {};

}  // namespace

TableRows::TableRows(const Context& context, const TableName& name) : context_(&context) {
  if (IsAnonymous(name)) {
    access::Require(context, access::Level::kRead, name);
    std::shared_ptr<const Result> result =
        context.warehouse->jobs().history().FindAnonymousTable(name);
    if (!result) throw error::NotFound("Table", name.ToString());
    TakeResult(std::move(result), name);
    return;
  }
  const DecoratedName parts = DecoratedName::Parse(name);
  if (parts.partition_id == kPartitionsSummaryId && !parts.time) {
    TakeResult(PartitionsSummary(context, *context.catalog().GetTable(parts.name)), name);
    return;
  }
  if (parts.time) as_of_micros_ = DecoratorTime(context, parts.name, *parts.time);
  slice_ = as_of_micros_ ? SliceAsOf(context, parts.name, *as_of_micros_)
                         : storage::TableSlice::Of(context.catalog().GetTable(parts.name));
  if (parts.partition_id) KeepPartition(slice_, *parts.partition_id);
}

TableRows::TableRows(std::shared_ptr<const Result> result) { TakeResult(std::move(result), {}); }

void TableRows::TakeResult(std::shared_ptr<const Result> result, TableName name) {
  result_ = std::move(result);
  const int64_t created = result_->creation_micros();
  slice_.table = std::make_shared<const Table>(
      Table{.name = std::move(name),
            .schema = result_->schema(),
            .metadata = {.creation_micros = created, .modified_micros = created},
            .expiration_micros = created + kMicrosPerDay});
}

int64_t TableRows::count() const {
  if (result_) return static_cast<int64_t>(result_->rows());
  int64_t rows = 0;
  if (as_of_micros_) {
    // Statistics are kept only of the present.
    Stream([&](std::span<const ColumnView> /*columns*/, size_t more) { rows += more; });
    return rows;
  }
  for (const PartitionKey key : slice_.partitions) rows += table().stored.partitions().at(key).rows;
  return rows;
}

int64_t TableRows::bytes() const {
  if (result_) return result_->logical_bytes();
  int64_t bytes = 0;
  if (as_of_micros_) {
    Stream([&](std::span<const ColumnView> columns, size_t rows) {
      for (const ColumnView& column : columns) bytes += LogicalBytes(column, 0, rows);
    });
    return bytes;
  }
  for (const PartitionKey key : slice_.partitions) {
    bytes += table().LogicalBytes(table().stored.partitions().at(key));
  }
  return bytes;
}

storage::Rows TableRows::Scan() const {
  if (result_) return {result_->schema(), storage::ScanOf(result_)};
  if (!table().stores_rows()) {
    throw error::Invalid("Cannot list, copy or extract {}, which is a table of type {}.",
                         table().name.ToString(), TableKindName(table().kind));
  }
  ddl::RequireAllRows(*context_, table());
  return storage::RowsOf(table(), {slice_});
}

sql::plan::Query TableRows::ColumnsQuery() const {
  sql::plan::Query query = Scan().query;
  query.columns.resize(table().schema.size());
  return query;
}

void TableRows::Stream(const engine::RowConsumer& consume) const {
  if (result_) return result_->Stream(consume);
  const sql::plan::Query query = ColumnsQuery();
  if (slice_.partitions.empty()) return;
  context_->warehouse->database().Run(query, context_->stop_token(), consume);
}

void TableRows::Visit(int64_t first_row, int64_t max_rows, const Result::RunVisitor& visit) const {
  if (result_) return result_->VisitRuns(first_row, max_rows, visit);
  sql::plan::Query query = ColumnsQuery();
  if (max_rows == 0 || first_row >= count()) return;
  context_->warehouse->database().KeepOrder(table());
  query.relation = sql::plan::Over({query.relation}, sql::plan::Limit{max_rows, first_row});
  const auto visit_all = [&](std::span<const ColumnView> columns, size_t rows) {
    if (!visit(columns, 0, rows)) throw VisitEnded();
  };
  try {
    context_->warehouse->database().Run(query, {}, visit_all);
  } catch (const VisitEnded&) {
    return;
  }
}

}  // namespace dremlin::warehouse
