#include "warehouse/changes/write_rows.h"

#include "catalog/schema_json.h"
#include "catalog/table_rules.h"
#include "sql/plan/build.h"
#include "warehouse/access/changes.h"
#include "warehouse/changes/write.h"
#include "warehouse/ddl/row_access.h"
#include "warehouse/query/environment.h"

namespace dremlin::warehouse {
namespace {

namespace plan = sql::plan;

// Extends and relaxes a table's schema as far as the rows need and the job allows.
class SchemaMerger {
 public:
  SchemaMerger(const Destination& destination, const TableName& table, RowOrigin origin)
      : destination_(destination), table_(table), origin_(origin) {}

  void Merge(Schema& fields, const Schema& incoming, const std::string& prefix = "") const {
    for (Field& field : fields) {
      if (const std::optional<size_t> index = FindField(incoming, field.name)) {
        MergeField(field, incoming[*index], prefix + field.name);
      } else if (field.mode == Mode::kRequired && field.default_expression.empty() &&
                 !Relax(field)) {
        throw Mismatch("Field {}{} is missing in new schema", prefix, field.name);
      }
    }
    for (const Field& field : incoming) {
      if (FindField(fields, field.name)) continue;
      if (!destination_.allow_field_addition) {
        throw Mismatch("Cannot add fields (field: {}{})", prefix, field.name);
      }
      if (field.mode == Mode::kRequired) {
        throw Mismatch("Cannot add required fields to an existing schema. (field: {}{})", prefix,
                       field.name);
      }
      fields.push_back(field);
    }
  }

 private:
  void MergeField(Field& field, const Field& incoming, const std::string& path) const {
    if (field.kind != incoming.kind) {
      throw Mismatch("Field {} has changed type from {} to {}", path, RestTypeName(field.kind),
                     RestTypeName(incoming.kind));
    }
    const bool loosens = field.mode == Mode::kRequired && incoming.mode == Mode::kNullable;
    if ((field.mode == Mode::kRepeated) != (incoming.mode == Mode::kRepeated) ||
        (loosens && !Relax(field) && origin_ != RowOrigin::kQuery)) {
      throw Mismatch("Field {} has changed mode from {} to {}", path, ModeName(field.mode),
                     ModeName(incoming.mode));
    }
    Merge(field.fields, incoming.fields, path + '.');
  }

  bool Relax(Field& field) const {
    if (destination_.allow_field_relaxation) field.mode = Mode::kNullable;
    return destination_.allow_field_relaxation;
  }

  template <typename... Args>
  Error Mismatch(fmt::format_string<Args...> format, Args&&... args) const {
    const std::string cause = fmt::vformat(format, fmt::make_format_args(args...));
    return origin_ == RowOrigin::kQuery ? error::Invalid("Invalid schema update. {}", cause)
                                        : SchemaMismatch(table_, cause);
  }

  const Destination& destination_;
  const TableName& table_;
  RowOrigin origin_;
};

// The rows' own columns, without the ingestion time that those of a table may bring.
Schema ColumnsOf(const storage::Rows& rows, RowOrigin origin) {
  Schema schema = rows.schema;
  if (origin == RowOrigin::kTable) {
    std::erase(schema, storage::FieldOf(storage::Pseudocolumn::kPartitionTime));
  }
  return schema;
}

void AddDefaults(const Context& context, const Table& table, storage::Rows& rows) {
  // The analyzer's ids are positive.
  int column_id = 0;
  std::vector<plan::Computed> defaults;
  for (const Field& field : table.schema) {
    if (field.default_expression.empty() || FindField(rows.schema, field.name)) continue;
    rows.schema.push_back(Field::Of(field.name, field.type()));
    rows.query.columns.push_back({--column_id, field.type()});
    defaults.push_back({rows.query.columns.back(), ExpressionOf(AnalyzeDefault(context, field))});
  }
  rows.query.relation = plan::Extend(rows.query.relation, std::move(defaults));
}

void CheckSchemaUpdateOptions(const Destination& destination, bool is_partition) {
  const WriteDisposition disposition = destination.write_disposition;
  if ((destination.allow_field_addition || destination.allow_field_relaxation) &&
      (disposition == WriteDisposition::kEmpty ||
       (disposition == WriteDisposition::kTruncate && !is_partition))) {
    throw error::Invalid(
        "Schema update options should only be specified with WRITE_APPEND disposition, or with "
        "WRITE_TRUNCATE disposition on a table partition.");
  }
}

void CheckMayWrite(const Context& context, const Destination& destination, const Table& existing,
                   const std::optional<std::string>& partition_id) {
  RequireWritable(existing, "Writes");
  const Table& wanted = destination.table;
  if (wanted.is_partitioned() && !partition_id) CheckSamePartitioning(existing, wanted);
  if (destination.write_disposition != WriteDisposition::kEmpty) return;
  int64_t rows = existing.RowCount();
  if (partition_id) {
    const PartitionMap& partitions = existing.stored.partitions();
    const auto found = partitions.find(ParsePartitionId(existing.partitioning, *partition_id));
    rows = found != partitions.end() ? found->second.rows : 0;
  }
  if (rows > 0 && !context.dry_run) throw error::AlreadyExists("Table", existing.name.ToString());
}

Table NewTable(const Context& context, const Catalog& catalog, const Destination& destination,
               const DecoratedName& name, Schema schema) {
  Table table = destination.table;
  table.name = name.name;
  table.schema = std::move(schema);
  if (name.partition_id && !table.is_partitioned()) table.partitioning = TimePartitioning{};
  CompleteNewTable(context, catalog, table);
  return table;
}

// WRITE_TRUNCATE keeps the table's identity, options and layout, but not what refers to columns.
void Replace(Table& table, Schema schema, const Table& wanted) {
  table.stored = {};
  table.SetSchema(std::move(schema));
  table.primary_key = wanted.primary_key;
  table.foreign_keys = wanted.foreign_keys;
  table.row_access_policies = wanted.row_access_policies;
  if (!wanted.clustering.empty()) table.clustering = wanted.clustering;
}

}  // namespace

storage::RowCounts WriteRows(const Context& context, const Destination& destination,
                             RowOrigin origin, const RowSupplier& supply) {
  const DecoratedName name = DecoratedName::Parse(destination.table.name);
  if (name.time) throw error::Invalid("Cannot write to a table decorator with a time");
  CheckSchemaUpdateOptions(destination, name.partition_id.has_value());
  Write write(context, {name.name});
  write.catalog().GetDataset(name.name.parent());
  const TablePtr existing = destination.may_create ? write.catalog().FindTable(name.name)
                                                   : write.catalog().GetTable(name.name);
  if (existing) CheckMayWrite(context, destination, *existing, name.partition_id);
  const WriteDisposition disposition = destination.write_disposition;
  const bool replaces =
      existing && (existing->schema.empty() ||
                   (disposition == WriteDisposition::kTruncate && !name.partition_id));

  std::vector<storage::Rows> parts = supply(replaces ? nullptr : existing.get());
  Schema schema = ColumnsOf(parts.at(0), origin);
  Table table =
      existing ? *existing : NewTable(context, write.catalog(), destination, name, schema);
  if (replaces) {
    Replace(table, std::move(schema), destination.table);
  } else if (existing) {
    Schema merged = table.schema;
    SchemaMerger(destination, table.name, origin).Merge(merged, schema);
    table.SetSchema(std::move(merged));
  }
  if (existing && destination.adjust) destination.adjust(table);
  const bool truncates =
      disposition == WriteDisposition::kTruncate || disposition == WriteDisposition::kTruncateData;
  if (existing && truncates && !replaces) ddl::RequireAllRows(context, *existing);
  // As in BigQuery, whoever may replace a table removes its policies with its rows.
  if (existing && !table.row_access_policies.empty()) {
    access::CheckMayAlter(context, write.catalog(), *existing, table);
  }
  CheckTable(table);
  std::optional<PartitionKey> partition;
  if (name.partition_id) partition = ParsePartitionId(table.partitioning, *name.partition_id);
  if (context.dry_run) return {};

  storage::TableWriter writer(write, table);
  if (truncates && !partition) table.stored = {};
  if (existing && table.stored.id != 0) writer.FollowSchema(existing);
  if (truncates && partition) writer.RemovePartitions({*partition});
  storage::RowCounts written;
  for (storage::Rows& rows : parts) {
    AddDefaults(context, table, rows);
    const storage::RowCounts counts = writer.Insert(rows, partition);
    written = {written.rows + counts.rows, written.bytes + counts.bytes};
  }
  write.Put(std::move(table));
  write.Commit();
  return written;
}

}  // namespace dremlin::warehouse
