#include "warehouse/changes/write.h"

#include "warehouse/changes/transaction.h"
#include "warehouse/jobs/job_kinds.h"
#include "warehouse/jobs/job_record.h"
#include "warehouse/rehearsal.h"

namespace dremlin::warehouse {
namespace {

// Cuts the table's name at the mark, and returns what followed.
std::optional<std::string> TakeDecorator(std::string& table, char mark) {
  const size_t place = table.find(mark);
  if (place == std::string::npos) return std::nullopt;
  std::string decorator = table.substr(place + 1);
  table.resize(place);
  return decorator;
}

}  // namespace

Write::Write(const Context& context, std::vector<TableName> names, Kind kind)
    : Change(context.warehouse->database(), context.dry_run ? std::vector<TableName>{} : names,
             context.stop_token()),
      context_(context),
      names_(std::move(names)),
      kind_(kind) {
  if (context.rehearsal != nullptr) Assume(context.rehearsal->catalog);
  if (context.query_job != nullptr && context.query_job->destination) {
    throw error::Invalid("Cannot set destination table in jobs with {} statements",
                         kind == Kind::kDml ? "DML" : "DDL");
  }
  if (!context.transaction || kind == Kind::kDml) return;
  for (const TableName& name : names_) {
    if (const DatasetPtr dataset = catalog().FindDataset(name.parent());
        !dataset || !dataset->is_temporary) {
      throw error::InvalidQuery(
          "DDL statements are not supported in a transaction, except for those creating or "
          "dropping temporary entities.");
    }
  }
}

Catalog Write::Commit() {
  if (context_.rehearsal != nullptr) ApplyTo(context_.rehearsal->catalog);
  if (context_.dry_run) return catalog();
  std::optional<storage::Record> job;
  if (context_.job != nullptr && database().is_durable()) job = RecordOf(*context_.job);
  Catalog committed = Change::Commit(std::move(job));
  if (context_.transaction && kind_ == Kind::kDefinition) {
    for (const TableName& name : names_) context_.transaction->Adopt(committed, name);
  }
  return committed;
}

DecoratedName DecoratedName::Parse(TableName name) {
  DecoratedName parts{std::move(name)};
  parts.time = TakeDecorator(parts.name.table, '@');
  parts.partition_id = TakeDecorator(parts.name.table, '$');
  return parts;
}

void RequireWritable(const Table& table, std::string_view action) {
  if (table.kind == TableKind::kTable) return;
  throw error::Invalid("{} are not supported over {}, which has type {}", action,
                       table.name.ToString(), TableKindName(table.kind));
}

}  // namespace dremlin::warehouse
