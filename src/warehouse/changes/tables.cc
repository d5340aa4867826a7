// The definitions of tables.
#include "catalog/table_history.h"
#include "catalog/table_rules.h"
#include "warehouse/access/changes.h"
#include "warehouse/access/rights.h"
#include "warehouse/changes/definitions.h"
#include "warehouse/changes/new_table.h"
#include "warehouse/changes/transaction.h"
#include "warehouse/changes/write.h"
#include "warehouse/ddl/row_access.h"
#include "warehouse/query/environment.h"
#include "warehouse/query/query.h"
#include "warehouse/query/time_travel.h"

namespace dremlin::warehouse {
namespace {

DdlOperation OperationFor(const TablePtr& existing, const Table& table, IfExists if_exists) {
  if (!existing) return DdlOperation::kCreate;
  if (if_exists == IfExists::kSkip) return DdlOperation::kSkip;
  if (if_exists == IfExists::kFail) throw error::AlreadyExists("Table", table.name.ToString());
  if (existing->kind != table.kind) throw WrongKind(*existing);
  if (table.kind == TableKind::kTable) CheckSamePartitioning(*existing, table);
  return DdlOperation::kReplace;
}

// `rows` is called only if the table is to be created, and may give none.
DdlOperation Create(const Context& context, Table table, IfExists if_exists,
                    const std::function<std::optional<storage::Rows>(const Table&)>& rows) {
  Write write(context, {table.name});
  const DdlOperation operation =
      OperationFor(write.catalog().FindTable(table.name), table, if_exists);
  if (operation == DdlOperation::kSkip) return operation;
  if (operation == DdlOperation::kReplace && !table.row_access_policies.empty()) {
    access::Require(context, write.catalog(), access::Level::kOwn, table.name);
  }
  write.catalog().GetDataset(table.name.parent());
  DeriveSchema(context, table);
  CompleteNewTable(context, write.catalog(), table);
  if (const std::optional<storage::Rows> first = rows(table); first && !context.dry_run) {
    storage::TableWriter(write, table).Insert(*first);
  }
  write.Put(std::move(table));
  write.Commit();
  return operation;
}

void CheckUnchangeableParts(const Table& before, const Table& after) {
  if (after.kind != before.kind) {
    throw error::Invalid("Cannot change the type of {} from {} to {}", before.name.ToString(),
                         TableKindName(before.kind), TableKindName(after.kind));
  }
  if (after.partitioning != before.partitioning) {
    throw error::Invalid("Cannot change the partitioning of table {}", before.name.ToString());
  }
  if (before.kind == TableKind::kSnapshot && TypesOf(after.schema) != TypesOf(before.schema)) {
    throw error::Invalid("Cannot change the schema of the snapshot {}", before.name.ToString());
  }
  if (before.kind == TableKind::kMaterializedView && after.view.query != before.view.query) {
    throw error::Invalid("Cannot change the query of the materialized view {}",
                         before.name.ToString());
  }
}

void DropPartition(const Context& context, const TableName& name, std::string_view id) {
  Write write(context, {name});
  Table table = *write.catalog().GetTable(name);
  RequireWritable(table, "Partition decorators");
  ddl::RequireAllRows(context, table);
  const PartitionKey partition = ParsePartitionId(table.partitioning, id);
  if (context.dry_run) return;
  storage::TableWriter(write, table).RemovePartitions({partition});
  write.Put(std::move(table));
  write.Commit();
}

}  // namespace

DdlOperation CreateTable(const Context& context, Table table, IfExists if_exists,
                         const PreparedQuery* rows) {
  return Create(context, std::move(table), if_exists,
                [&](const Table& created) -> std::optional<storage::Rows> {
                  if (rows == nullptr) return std::nullopt;
                  return storage::Rows{created.schema, rows->ChargedPlan()};
                });
}

DdlOperation CloneTable(const Context& context, const TableSource& source, const TableName& name,
                        CopyKind kind, IfExists if_exists,
                        const std::function<void(Table&)>& adjust) {
  const std::vector<storage::TableSlice> slices =
      source.as_of_micros ? std::vector{SliceAsOf(context, source.name, *source.as_of_micros)}
                          : SlicesOf(context, context.catalog().GetTable(source.name));
  const TablePtr& original = slices[0].table;
  if (!original->stores_rows()) throw WrongKind(*original);
  ddl::RequireAllRows(context, *original);
  Table table = CopyOfDefinition(*original, name);
  if (kind == CopyKind::kSnapshot) {
    table.kind = TableKind::kSnapshot;
    table.partition_expiration_ms.reset();
  }
  if (kind != CopyKind::kCopy) {
    table.base = {original->name, source.as_of_micros.value_or(context.start_micros)};
  }
  if (adjust) adjust(table);
  return Create(context, std::move(table), if_exists,
                [&](const Table& /*created*/) -> std::optional<storage::Rows> {
                  if (slices.size() == 1 && original->stored.id == 0) return std::nullopt;
                  return storage::RowsOf(*original, slices);
                });
}

TablePtr UpdateTable(const Context& context, const TableName& name,
                     const std::function<void(Table&)>& change) {
  Write write(context, {name});
  const TablePtr before = write.catalog().GetTable(name);
  Table table = *before;
  change(table);
  CheckUnchangeableParts(*before, table);
  access::CheckMayAlter(context, write.catalog(), *before, table);
  if (table.view.query != before->view.query ||
      table.view.use_legacy_sql != before->view.use_legacy_sql ||
      table.view.resources != before->view.resources || table.external != before->external ||
      (table.is_view() && TypesOf(table.schema) != TypesOf(before->schema))) {
    DeriveSchema(context, table);
  }
  CheckTable(table);
  if (table.schema != before->schema) CheckDefaults(context, table.schema);
  if (!context.dry_run &&
      (table.schema != before->schema || table.column_ids != before->column_ids)) {
    storage::TableWriter(write, table).FollowSchema(before);
  }
  // Otherwise those that the upkeep has not come to yet would show again.
  if (!context.dry_run && before->partition_expiration_ms != table.partition_expiration_ms) {
    storage::TableWriter(write, table).RemovePartitions(ExpiredPartitions(*before));
  }
  write.Put(table);
  // It may have been given an expiration time that has passed.
  const TablePtr committed = write.Commit().FindTable(before->name);
  return committed && !context.dry_run ? committed
                                       : std::make_shared<const Table>(std::move(table));
}

void RenameTable(const Context& context, const TableName& name, const std::string& new_id) {
  CheckTableId(new_id);
  const TableName new_name{name.project, name.dataset, new_id};
  Write write(context, {name, new_name});
  const TablePtr before = write.catalog().GetTable(name);
  if (const TablePtr other = write.catalog().FindTable(new_name); other && other != before) {
    throw error::AlreadyExists("Table", new_name.ToString());
  }
  Table table = *before;
  table.name.table = new_id;
  write.Remove(before);
  write.Put(std::move(table));
  write.Commit();
}

void DropTable(const Context& context, const TableName& name) {
  if (const DecoratedName parts = DecoratedName::Parse(name); parts.partition_id && !parts.time) {
    return DropPartition(context, parts.name, *parts.partition_id);
  }
  Write write(context, {name});
  write.Remove(write.catalog().GetTable(name));
  write.Commit();
}

}  // namespace dremlin::warehouse
