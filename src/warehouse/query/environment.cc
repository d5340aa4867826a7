#include "warehouse/query/environment.h"

#include "base/ascii.h"
#include "base/limits.h"
#include "objects/file.h"
#include "sql/plan/table_reads.h"
#include "sql/syntax/parser.h"
#include "types/row_batches.h"
#include "warehouse/access/resources.h"
#include "warehouse/access/rights.h"
#include "warehouse/changes/transaction.h"
#include "warehouse/changes/write.h"
#include "warehouse/ddl/row_access.h"
#include "warehouse/external/external_source.h"
#include "warehouse/information_schema/find.h"
#include "warehouse/jobs/job_kinds.h"
#include "warehouse/jobs/jobs.h"
#include "warehouse/query/cost.h"
#include "warehouse/query/pseudocolumns.h"
#include "warehouse/query/time_travel.h"
#include "warehouse/query/wildcard.h"
#include "warehouse/spark/distribution.h"

namespace dremlin::warehouse {
namespace {

namespace plan = sql::plan;
using storage::Pseudocolumn;

// The first `shown` of the source's pseudocolumns count as ordinary columns.
sql::FoundTable FoundTableOf(const TableName& name,
                             std::shared_ptr<const storage::StoredSource> source,
                             size_t shown = 0) {
  sql::FoundTable found{.name = name.ToString(), .schema = source->schema};
  for (size_t i = 0; i < source->pseudocolumns.size(); ++i) {
    (i < shown ? found.schema : found.pseudocolumns).push_back(FieldOf(source->pseudocolumns[i]));
  }
  found.source = std::move(source);
  return found;
}

// Only stored tables have blocks, a past, and rows that can be changed.
void RequirePlainRead(const sql::TableRequest& request, std::string_view kind) {
  if (request.is_dml_target)
    throw error::InvalidQuery("DML statements are not supported over {}", kind);
  if (request.as_of || request.history) {
    throw error::InvalidQuery("Time travel and change history are not supported over {}", kind);
  }
}

void RunInEngine(const Context& context, const plan::Query& query,
                 const engine::RowConsumer& consume) {
  const bool is_profiled =
      context.job != nullptr && context.query_job != nullptr && context.query_job->is_profiled;
  nlohmann::json steps;
  context.warehouse->database().Run(query, context.stop_token(), consume,
                                    is_profiled ? &steps : nullptr);
  if (!is_profiled) return;
  context.job->Update(
      [&](JobProgress& progress) { progress.statistics["dremlinPlan"] = std::move(steps); });
}

}  // namespace

sql::FoundTable FoundRows(const TableName& name, Schema schema,
                          std::shared_ptr<const RowSource> rows, int64_t bytes) {
  auto source = std::make_shared<UnstoredSource>();
  source->rows = std::move(rows);
  source->name = name;
  source->bytes = bytes;
  return {.name = name.dataset.empty() ? name.table : name.ToString(),
          .schema = std::move(schema),
          .source = std::move(source)};
}

Environment::Environment(const Context& context)
    : context_(context), catalog_(context.catalog()), lookups_(std::make_shared<Lookups>()) {
  if (context.transaction) ForbidCaching();
}

std::shared_ptr<const Environment> Environment::Nested(Context context) const {
  auto nested = std::make_shared<Environment>(*this);
  nested->catalog_ = access::Guarded(context, catalog_);
  nested->context_ = std::move(context);
  return nested;
}

std::shared_ptr<const Environment> Environment::Within(const Table& view) const {
  Context inner = ContextOfView(context_, view);
  inner.within.push_back({view.name.parent(), view.name.table, /*is_view=*/true});
  return Nested(std::move(inner));
}

// Every commit has a time of its own.
void Environment::DependOn(const Metadata& metadata) const {
  if (lookups_->versions) *lookups_->versions += fmt::format("{},", metadata.modified_micros);
}

void Environment::CountResource(std::string name, size_t view_bytes) const {
  constexpr size_t kMaxResources = 1'000;
  constexpr size_t kMaxViewBytes = 12 * limits::kMebibyte;
  lookups_->resources.insert(std::move(name));
  if (lookups_->resources.size() > kMaxResources) {
    throw error::InvalidQuery(
        "Too many tables, views and user-defined functions for query: Max: {}", kMaxResources);
  }
  lookups_->view_bytes += view_bytes;
  if (lookups_->view_bytes > kMaxViewBytes) {
    throw error::InvalidQuery("The query is too large: with its views expanded, it passes 12 MB");
  }
}

TablePtr Environment::GetTable(const TableName& name) const {
  if (TablePtr table = catalog().FindTable(name)) {
    access::Require(context_, catalog_, access::Level::kRead, name);
    CountResource(table->name.ToString(), table->view.query.size());
    return table;
  }
  if (name.table.find_first_of("$@") != std::string::npos) {
    throw error::InvalidQuery("Table \"{}.{}\" cannot include decorator", name.dataset, name.table);
  }
  const DatasetPtr dataset = catalog().FindDataset(name.parent());
  throw error::NotFound(dataset ? "Table" : "Dataset",
                        fmt::format("{} was not found in location {}",
                                    dataset ? name.ToString() : name.parent().ToString(),
                                    dataset ? dataset->location : context_.location));
}

sql::FoundTable Environment::FindTable(const sql::TableRequest& request) const {
  if (const QueryJob* job = context_.query_job; job != nullptr && request.path.size() == 1) {
    if (const auto found = job->table_definitions.find(request.path[0]);
        found != job->table_definitions.end()) {
      RequirePlainRead(request, "external tables");
      return FindExternal(found->second);
    }
  }
  if (auto view = information_schema::Find(context_, request.path)) {
    RequirePlainRead(request, "INFORMATION_SCHEMA");
    if (request.is_legacy_sql && !request.path.back().starts_with("__")) {
      throw error::InvalidQuery("INFORMATION_SCHEMA can be queried only in GoogleSQL");
    }
    ForbidCaching();
    return FoundRows({.table = request.path.back()}, std::move(view->schema), view->rows,
                     view->bytes);
  }
  const TableName name = context_.ResolveTableName(request.path);
  if (IsAnonymous(name)) {
    RequirePlainRead(request, "anonymous tables");
    return FindAnonymous(name);
  }
  if (request.is_legacy_sql) return FindLegacy(name, request);
  if (name.table.ends_with('*')) {
    RequirePlainRead(request, "wildcard tables");
    ForbidCaching();
    std::shared_ptr<storage::StoredSource> source = WildcardSource(context_, catalog(), name);
    source->sample_percent = request.sample_percent;
    return FoundTableOf(name, std::move(source));
  }
  const TablePtr table = GetTable(name);
  DependOn(table->metadata);
  if (table->stores_rows()) return FindStored(table, request);
  RequirePlainRead(request, table->is_view() ? "views" : "external tables");
  if (table->is_view() && request.sample_percent) {
    throw error::InvalidQuery("TABLESAMPLE SYSTEM can only be applied directly to base tables.");
  }
  return table->is_view() ? FindView(*table) : FindExternal(*table);
}

// No name of the query can change what a policy's filter means.
void Environment::HideRows(const Table& table, sql::FoundTable& found) const {
  found.row_filter = ddl::VisibleRows(context_, table);
  if (found.row_filter) {
    found.view_environment = Nested(ContextOfDefinition(context_, table.name.project));
  }
}

sql::FoundTable Environment::FindView(const Table& view) const {
  if (view.view.use_legacy_sql) {
    throw error::InvalidQuery("Cannot reference a legacy SQL view in a GoogleSQL query: {}",
                              view.name.ToString());
  }
  return {.name = view.name.ToString(),
          .schema = view.view.has_column_names ? view.schema : Schema{},
          .view = sql::ParseQueryText(view.view.query),
          .view_environment = Within(view)};
}

sql::FoundTable Environment::FindExternal(const Table& table) const {
  ForbidCaching();
  const auto source = std::make_shared<ExternalSource>(context_, table);
  sql::FoundTable found{
      .name = table.name.dataset.empty() ? table.name.table : table.name.ToString(),
      .schema = source->schema(),
      .pseudocolumns = source->pseudocolumns(),
      .source = source};
  HideRows(table, found);
  return found;
}

sql::FoundTable Environment::FindAnonymous(const TableName& name) const {
  access::Require(context_, access::Level::kRead, name);
  const auto result = context_.warehouse->jobs().history().FindAnonymousTable(name);
  if (!result) throw error::NotFound("Table", name.ToString());
  return FoundRows(name, result->schema(), result, 0);
}

sql::FoundTable Environment::FindStored(const TablePtr& table,
                                        const sql::TableRequest& request) const {
  if (request.as_of || request.history) ddl::RequireAllRows(context_, *table);
  if (request.as_of || request.history || request.sample_percent ||
      table->partition_expiration_ms || !table->row_access_policies.empty()) {
    ForbidCaching();
  }
  auto source = std::make_shared<storage::StoredSource>();
  source->sample_percent = request.sample_percent;
  source->slices = request.as_of
                       ? std::vector{SliceAsOf(context_, table->name, request.as_of->micros)}
                       : SlicesOf(context_, table);
  const Table& version = *source->slices[0].table;
  source->schema = version.schema;
  if (source->schema.empty()) {
    throw error::InvalidQuery("Table {} does not have a schema.", table->name.ToString());
  }
  if (request.history) {
    ReadHistory(context_, *table, *request.history, *source);
    return FoundTableOf(table->name, source, source->pseudocolumns.size());
  }
  source->pseudocolumns = PartitionPseudocolumns(version);
  if (request.is_dml_target) {
    access::Require(context_, access::Level::kWrite, table->name);
    RequireWritable(*table, "DML statements");
    source->pseudocolumns.push_back(Pseudocolumn::kRowId);
  }
  sql::FoundTable found = FoundTableOf(table->name, std::move(source));
  if (!request.is_dml_target && !request.as_of) HideRows(*table, found);
  return found;
}

sql::FoundRoutine Environment::FindRoutine(const std::vector<std::string>& path) const {
  if (path.size() == 1 && context_.script != nullptr) {
    if (RoutinePtr routine = context_.script->FindTemporaryFunction(path[0])) {
      ForbidCaching();
      return {std::move(routine)};
    }
  }
  if (path.size() > 3 || (path.size() == 1 && context_.default_dataset.dataset.empty())) return {};
  RoutinePtr routine = catalog().FindRoutine(context_.ResolveRoutineName(path));
  if (!routine) return {};
  CountResource(routine->name.ToString() + "()", 0);
  DependOn(routine->metadata);
  if (routine->language != RoutineLanguage::kSql) ForbidCaching();
  Context inner = ContextOfDefinition(context_, routine->name.project);
  inner.within.push_back({routine->name.parent(), routine->name.routine});
  return {std::move(routine), Nested(std::move(inner))};
}

std::optional<Value> Environment::FindParameter(std::string_view name, size_t index) const {
  if (!context_.parameters) return std::nullopt;
  const std::vector<QueryParameter>& parameters = *context_.parameters;
  if (name.empty()) {
    const bool is_given = index < parameters.size() && parameters[index].name.empty();
    return is_given ? std::optional(parameters[index].value) : std::nullopt;
  }
  for (const QueryParameter& parameter : parameters) {
    if (EqualsIgnoreCase(parameter.name, name)) return parameter.value;
  }
  return std::nullopt;
}

std::optional<Value> Environment::FindVariable(std::string_view name) const {
  if (context_.script == nullptr) return std::nullopt;
  std::optional<Value> value = context_.script->FindVariable(name);
  if (value) ForbidCaching();
  return value;
}

std::optional<Value> Environment::FindSystemVariable(std::string_view name) const {
  ForbidCaching();
  return context_.script != nullptr ? context_.script->FindSystemVariable(name) : std::nullopt;
}

sql::SessionSettings Environment::Settings() const {
  return {.time_zone = context_.time_zone,
          .start_time = {context_.start_micros},
          .user = context_.caller().email,
          .stop = context_.stop_token()};
}

bool Environment::IsPrivileged() const {
  return !context_.caller().is_admin() && access::Rights(context_, catalog_).AreBorrowed();
}

std::string Environment::ReadCode(const std::string& uri) const {
  ForbidCaching();
  const objects::Object file = access::BucketsToRead(context_).Match(uri).front();
  if (file.Uri() != uri) throw error::InvalidQuery("A JavaScript URI must name one file: {}", uri);
  if (std::cmp_greater(file.size, limits::kMaxCodeFileBytes)) {
    throw error::InvalidQuery("The JavaScript file {} is larger than the limit of {} bytes", uri,
                              limits::kMaxCodeFileBytes);
  }
  return objects::ReadFile(file.path);
}

Value Environment::Evaluate(const plan::Query& query) const { return ValueOf(context_, query); }

Context ContextOfDefinition(const Context& context, const std::string& project) {
  Context inner = context;
  inner.default_dataset = {project, ""};
  inner.parameters = nullptr;
  inner.query_job = nullptr;
  inner.script = nullptr;
  return inner;
}

Context ContextOfView(const Context& context, const Table& view) {
  Context inner = ContextOfDefinition(context, view.name.project);
  if (!view.view.default_dataset.dataset.empty()) inner.default_dataset = view.view.default_dataset;
  return inner;
}

std::vector<storage::TableSlice> SlicesOf(const Context& context, const TablePtr& table) {
  if (context.transaction) return context.transaction->SlicesOf(table);
  return {storage::TableSlice::Of(table)};
}

plan::Query AnalyzeDefault(const Context& context, const Field& field) {
  return sql::AnalyzeExpression(Environment(ContextOfDefinition(context, context.project)),
                                sql::ParseExpressionText(field.default_expression), field.type())
      .plan;
}

plan::ExprPtr ExpressionOf(const plan::Query& value) {
  const plan::Relation& relation = *value.relation;
  if (const auto* values = relation.As<plan::Values>();
      values != nullptr && values->columns.size() == 1) {
    return values->rows.at(0)[0];
  }
  if (const auto* project = relation.As<plan::Project>();
      project != nullptr && project->columns.size() == 1) {
    const auto* input = relation.inputs[0]->As<plan::Values>();
    if (input != nullptr && input->columns.empty()) return project->columns[0].value;
  }
  throw error::Unsupported("this default value expression in a load or a query's destination");
}

void RunPlan(const Context& context, const plan::Query& query,
             const std::function<void(std::span<const ColumnView>, size_t)>& consume) {
  const std::shared_ptr<const RowSource> constants = sql::ConstantRows(query);
  if (!constants) return RunInEngine(context, query, consume);
  ForEachBatch(*constants, [&](const Batch& batch) { consume(batch.columns(), batch.rows()); });
}

Value ValueOf(const Context& context, const plan::Query& query) {
  const Cost cost = PruneAndPrice(context, query);
  Charge(context, cost);
  Value value = Value::Null(query.columns[0].type);
  if (context.dry_run && !plan::TableReads(query).empty()) return value;
  const plan::Query rest = Distribute(context, {query, cost.bytes_processed});
  RunPlan(context, rest, [&](std::span<const ColumnView> columns, size_t rows) {
    if (rows > 0) value = Value({columns[0], 0});
  });
  return value;
}

}  // namespace dremlin::warehouse
