#include "warehouse/query/table_read.h"

#include <fmt/ranges.h>

#include "sql/syntax/parser.h"
#include "warehouse/ddl/row_access.h"
#include "warehouse/jobs/jobs.h"
#include "warehouse/query/environment.h"
#include "warehouse/query/pseudocolumns.h"
#include "warehouse/query/table_rows.h"
#include "warehouse/query/time_travel.h"

namespace dremlin::warehouse {
namespace {

int64_t BytesOfColumns(const Table& table, const Schema& columns) {
  int64_t bytes = 0;
  for (const Field& field : columns) {
    const std::optional<size_t> index = FindField(table.schema, field.name);
    if (!index) continue;  // A pseudocolumn is free.
    for (const auto& [key, partition] : table.stored.partitions()) {
      bytes += partition.Bytes(table.column_ids[*index]);
    }
  }
  return bytes;
}

}  // namespace

TableRead::TableRead(Context context, TableReadRequest request)
    : context_(std::move(context)), request_(std::move(request)) {
  if (request_.table.table.find_first_of("$@") != std::string::npos) {
    throw error::Invalid("A table that is read with the storage API cannot have a decorator: {}",
                         request_.table.ToString());
  }
  const TableRows present(context_, request_.table);
  present_ = present.table();
  if (!present_.stores_rows()) {
    throw error::Invalid("non-table entities cannot be read with the storage API");
  }
  if (const DatasetPtr dataset = context_.catalog().FindDataset(request_.table.parent())) {
    context_.location = dataset->location;
  }
  const TablePtr earlier = request_.as_of_micros
                               ? SliceAsOf(context_, request_.table, *request_.as_of_micros).table
                               : nullptr;
  const Table& table = earlier ? *earlier : present_;
  ChooseColumns(table);
  estimated_rows_ = earlier ? std::max<int64_t>(present.count(), 1) : present.count();
  estimated_bytes_ = BytesOfColumns(table, schema_);
  if (const auto whole = WholeAnonymousTable()) {
    schema_ = whole->schema();
    estimated_bytes_ = whole->memory_bytes() + whole->spilled_bytes();
    return;
  }
  context_.warehouse->database().KeepOrder(table);
  unread_.emplace(Prepare());
  unread_->ChargedPlan();  // It refuses a read that lacks a required partition filter.
  versions_ = unread_->versions();
}

void TableRead::CheckRights(PrincipalPtr caller) const {
  Context now = context_;
  now.principal = std::move(caller);
  ddl::RequireSameRows(now, context_.caller(), present_);
}

void TableRead::ChooseColumns(const Table& table) {
  Schema fields = table.schema;
  for (const auto column : PartitionPseudocolumns(table)) fields.push_back(FieldOf(column));
  std::set<size_t> chosen;
  std::vector<std::string> unknown;
  for (const std::string& name : request_.columns) {
    const std::optional<size_t> index = FindField(fields, name);
    index ? void(chosen.insert(*index)) : unknown.push_back(name);
  }
  if (!unknown.empty()) {
    throw error::Invalid("The following selected fields do not exist in the table schema: {}",
                         fmt::join(unknown, ", "));
  }
  if (table.schema.empty()) {
    throw error::Invalid("Table {} does not have a schema.", table.name.ToString());
  }
  if (chosen.empty()) schema_ = table.schema;
  for (const size_t index : chosen) schema_.push_back(fields[index]);
}

PreparedQuery TableRead::Prepare() const {
  std::vector<std::string> columns;
  for (const Field& field : schema_) columns.push_back(sql::QuoteName(field.name));
  const auto& [project, dataset, table] = request_.table;
  // The alias is one that no column can have, since it would hide that column.
  std::string text = fmt::format("SELECT {} FROM {} AS `$table`", fmt::join(columns, ", "),
                                 sql::QuoteName(fmt::format("{}.{}.{}", project, dataset, table)));
  if (request_.as_of_micros) {
    text += fmt::format(" FOR SYSTEM_TIME AS OF TIMESTAMP_MICROS({})", *request_.as_of_micros);
  }
  if (request_.sample_percent) {
    text += fmt::format(" TABLESAMPLE SYSTEM ({} PERCENT)", *request_.sample_percent);
  }
  sql::ast::Query query = *sql::ParseQueryText(text);
  if (!request_.row_restriction.empty()) {
    std::get<sql::ast::Select>(query.body).where =
        sql::ParseExpressionText(request_.row_restriction);
  }
  return {context_, query};
}

// A query's result needs no second copy, unless it is to be filtered.
std::shared_ptr<const Result> TableRead::WholeAnonymousTable() const {
  if (!IsAnonymous(request_.table) || !request_.row_restriction.empty()) return nullptr;
  return context_.warehouse->jobs().history().FindAnonymousTable(request_.table);
}

std::shared_ptr<const Result> TableRead::Rows() {
  const std::scoped_lock lock(mutex_);
  std::shared_ptr<const Result> rows = rows_.lock();
  if (!rows) rows_ = rows = ReadRows();
  return rows;
}

bool TableRead::ScanIfRepeatable(const engine::RowConsumer& consume) {
  std::unique_lock lock(mutex_);
  if (!unread_ || !versions_ || Prepare().versions() != versions_) return false;
  const PreparedQuery query = *std::exchange(unread_, std::nullopt);
  lock.unlock();
  RunPlan(context_, query.ChargedPlan(), consume);
  return true;
}

std::shared_ptr<const Result> TableRead::ReadRows() {
  if (unread_) {
    std::shared_ptr<const Result> rows = unread_->Run();
    unread_.reset();
    return rows;
  }
  if (!versions_) return WholeAnonymousTable();
  const PreparedQuery again = Prepare();
  return again.versions() == versions_ ? again.Run() : nullptr;
}

}  // namespace dremlin::warehouse
