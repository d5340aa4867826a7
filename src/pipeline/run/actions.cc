#include "pipeline/run/actions.h"

#include "catalog/json_members.h"
#include "pipeline/run/checks.h"
#include "pipeline/run/table_script.h"
#include "warehouse/changes/definitions.h"

namespace dremlin::pipeline {
namespace {

void RefuseWhatIsMissing(const Action& action) {
  const JsonFields fields = action.fields();
  if (action.type == ActionType::kNotebook) throw error::Unsupported("notebooks in pipelines");
  if (action.type == ActionType::kDataPreparation) throw error::Unsupported("data preparations");
  if (!ReadString(fields, "jitCode").empty()) throw error::Unsupported("just-in-time compilation");
  const std::optional<JsonFields> bigquery = fields.Object("bigquery");
  if (bigquery && ReadString(*bigquery, "tableFormat") == "ICEBERG") {
    throw error::Unsupported("Iceberg tables");
  }
}

void DescribeColumns(const Action& action, const std::string& prefix, Schema& schema) {
  for (Field& field : schema) {
    const auto found = action.columns.find(prefix + field.name);
    if (found != action.columns.end()) field.description = found->second;
    DescribeColumns(action, prefix + field.name + '.', field.fields);
  }
}

void Describe(const Action& action, Table& table) {
  if (!action.description.empty()) table.metadata.description = action.description;
  for (const auto& [key, value] : action.labels) table.metadata.labels[key] = value;
  DescribeColumns(action, "", table.schema);
}

// Returns the table, or null if a post-operation has dropped it.
TablePtr Document(const warehouse::Context& context, const Action& action) {
  TablePtr built = context.catalog().FindTable(action.target);
  if (!built) return nullptr;
  Table described = *built;
  Describe(action, described);
  if (described.schema == built->schema && described.metadata.labels == built->metadata.labels &&
      described.metadata.description == built->metadata.description) {
    return built;
  }
  return UpdateTable(context, action.target, [&](Table& table) { Describe(action, table); });
}

Schema IncomingSchema(const JobRunner& jobs, const Action& action) {
  warehouse::Rehearsal rehearsal{jobs.context.catalog()};
  Schema schema = jobs.Rehearsing(rehearsal).Run(IncrementalQueryScript(action)).schema;
  if (schema.empty()) {
    throw error::Unsupported("onSchemaChange after pre-operations with IF, CALL or dynamic SQL");
  }
  return schema;
}

// Several statements are rehearsed, lest one be refused when another has changed the table.
void RunStatements(const JobRunner& jobs, const Action& action, bool is_incremental,
                   const Statements& statements) {
  const std::string script = TableScript(action, is_incremental, statements);
  if (statements.size() > 1 && !jobs.context.dry_run) {
    warehouse::Rehearsal rehearsal{jobs.context.catalog()};
    jobs.Rehearsing(rehearsal).Run(script);
  }
  jobs.Run(script);
}

void AddRows(const JobRunner& jobs, const Action& action, const Table& table) {
  const Schema incoming = HandlesSchemaChange(action) ? IncomingSchema(jobs, action) : table.schema;
  RunStatements(jobs, action, /*is_incremental=*/true, Increment(action, table.schema, incoming));
}

// Returns what it did, if its type does not say.
std::string Build(const JobRunner& jobs, const Action& action, bool full_refresh) {
  const TablePtr existing = jobs.context.catalog().FindTable(action.target);
  const bool is_incremental = action.type == ActionType::kIncremental;
  const bool can_add = is_incremental && existing && existing->kind == TableKind::kTable;
  if (can_add && (!full_refresh || ReadFlag(action.fields(), "protected"))) {
    AddRows(jobs, action, *existing);
    return full_refresh ? "protected, so only updated" : "updated";
  }
  RunStatements(jobs, action, /*is_incremental=*/false, Replacement(action, existing.get()));
  // A dry run also checks what the next run would do.
  if (is_incremental && jobs.context.dry_run) {
    if (const TablePtr table = jobs.context.catalog().FindTable(action.target)) {
      AddRows(jobs, action, *table);
    }
  }
  return "";
}

Outcome BuildTable(const JobRunner& jobs, const Action& action, const RunOptions& options,
                   Fingerprints* fingerprints) {
  const warehouse::Context& context = jobs.context;
  Catalog inputs = context.catalog();
  const bool refreshes = options.full_refresh && action.type == ActionType::kIncremental;
  if (fingerprints != nullptr && options.only_changed && !refreshes) {
    const std::optional<std::string> fingerprint = FingerprintOf(context, inputs, action);
    if (fingerprint && fingerprints->Has(action, *fingerprint)) return {State::kUnchanged};
  }
  Outcome outcome{.message = Build(jobs, action, options.full_refresh)};
  const TablePtr table = Document(context, action);
  if (context.dry_run) return {};
  if (fingerprints != nullptr && table && inputs.FindDataset(table->name.parent())) {
    // The inputs count as they were before, so one that changed meanwhile still looks changed.
    inputs.Put(table);
    if (auto fingerprint = FingerprintOf(context, std::move(inputs), action)) {
      fingerprints->Set(action, *std::move(fingerprint));
    }
  }
  if (table && table->stores_rows()) {
    const int64_t rows = table->RowCount();
    outcome.message += fmt::format("{}{} row{}", outcome.message.empty() ? "" : "; ",
                                   fmt::group_digits(rows), rows == 1 ? "" : "s");
  }
  return outcome;
}

}  // namespace

Outcome RunAction(const JobRunner& jobs, const Action& action, const RunOptions& options,
                  Fingerprints* fingerprints) {
  if (action.disabled) return {State::kDisabled};
  RefuseWhatIsMissing(action);
  if (action.builds_table()) return BuildTable(jobs, action, options, fingerprints);
  if (action.type == ActionType::kAssertion) return CheckAssertion(jobs, action);
  if (action.type == ActionType::kTest) return RunUnitTest(jobs, action);
  for (const std::string& sql : action.fields().Strings("queries")) {
    if (!IsBlank(sql)) jobs.Run(std::string(TrimSpace(sql)));
  }
  return {};
}

}  // namespace dremlin::pipeline
