#include "pipeline/run/table_script.h"

#include "base/ids.h"
#include "catalog/json_members.h"
#include "sql/syntax/token.h"
#include "warehouse/ddl/definition_text.h"

namespace dremlin::pipeline {
namespace {

using sql::QuoteName;

JsonFields BigQueryOptions(const Action& action) {
  static const Json kNone = Json::object();
  return action.fields().Object("bigquery").value_or(JsonFields(kNone));
}

std::string_view KindKeywords(TableKind kind) {
  constexpr std::array<std::string_view, 5> kKeywords = {"TABLE", "VIEW", "MATERIALIZED VIEW",
                                                         "SNAPSHOT TABLE", "EXTERNAL TABLE"};
  return kKeywords[static_cast<size_t>(kind)];
}

TableKind KindOf(const Action& action) {
  if (action.type == ActionType::kMaterializedView) return TableKind::kMaterializedView;
  return action.type == ActionType::kView ? TableKind::kView : TableKind::kTable;
}

// Empty if the text has nothing but comments.
std::string_view LastToken(std::string_view text) {
  try {
    const std::vector<sql::Token> tokens = sql::Tokenize(text);
    return tokens.size() < 2 ? "" : tokens[tokens.size() - 2].text;
  } catch (const Error&) {
    return text;  // The job that runs it will say what is wrong.
  }
}

// A statement may bring its own semicolon, or end in a comment.
std::string Script(Statements statements) {
  std::erase_if(statements, IsBlank);
  std::string script;
  for (const std::string& statement : statements) {
    script += TrimSpace(statement);
    if (&statement != &statements.back()) script += LastToken(statement) == ";" ? "\n" : "\n;\n";
  }
  return script;
}

std::string Clauses(const JsonFields& bigquery) {
  std::string text;
  std::vector<std::string> options;
  if (const std::string partition = ReadString(bigquery, "partitionBy"); !partition.empty()) {
    text += "\nPARTITION BY " + partition;
    if (const int64_t days = bigquery.Int64("partitionExpirationDays").value_or(0)) {
      options.push_back(fmt::format("partition_expiration_days = {}", days));
    }
    if (ReadFlag(bigquery, "requirePartitionFilter")) {
      options.emplace_back("require_partition_filter = TRUE");
    }
  }
  if (const auto columns = bigquery.Strings("clusterBy"); !columns.empty()) {
    text += fmt::format("\nCLUSTER BY {}", fmt::join(columns, ", "));
  }
  for (const auto& [name, value] : bigquery.StringMap("additionalOptions")) {
    options.push_back(fmt::format("{} = {}", name, value));
  }
  if (!options.empty()) text += fmt::format("\nOPTIONS ({})", fmt::join(options, ", "));
  return text;
}

// The columns that the other schema lacks.
Schema Without(Schema schema, const Schema& other) {
  std::erase_if(schema,
                [&](const Field& field) { return FindField(other, field.name).has_value(); });
  return schema;
}

std::string EachColumn(const Schema& schema, fmt::format_string<std::string> format = "{}") {
  std::vector<std::string> parts;
  for (const Field& field : schema) parts.push_back(fmt::format(format, QuoteName(field.name)));
  return fmt::to_string(fmt::join(parts, ", "));
}

void CheckSchemaChange(const Action& action, const Schema& added, const Schema& removed) {
  const std::string policy = ReadString(action.fields(), "onSchemaChange");
  if (policy == "FAIL" && !added.empty()) {
    throw error::Invalid("The query adds the columns {}, and onSchemaChange is FAIL",
                         EachColumn(added));
  }
  if (policy != "SYNCHRONIZE" && !removed.empty()) {
    throw error::Invalid("The query lacks the columns {}, and onSchemaChange is {}",
                         EachColumn(removed), policy);
  }
  for (const std::string& key : action.fields().Strings("uniqueKey")) {
    if (FindField(removed, key)) {
      throw error::Invalid("The column {} cannot be dropped: it is part of the unique key", key);
    }
  }
}

// What limits the rows that a MERGE may change. A predicate may name Dataform's two aliases.
std::string TargetConditions(const JsonFields& bigquery) {
  std::string text;
  if (const std::string filter = ReadString(bigquery, "updatePartitionFilter"); !filter.empty()) {
    text += "\n  AND DATAFORM_DEST." + filter;
  }
  for (const std::string& predicate : bigquery.Strings("incrementalPredicates")) {
    if (!TrimSpace(predicate).empty()) text += fmt::format("\n  AND ({})", predicate);
  }
  return text;
}

std::string Merge(const Action& action, const Schema& columns) {
  std::vector<std::string> matches;
  for (const std::string& key : action.fields().Strings("uniqueKey")) {
    matches.push_back(fmt::format("DATAFORM_DEST.{0} = DATAFORM_SOURCE.{0}", key));
  }
  return fmt::format(
      "MERGE {0} DATAFORM_DEST\nUSING (\n{1}\n) DATAFORM_SOURCE\nON {2}{3}\n"
      "WHEN MATCHED THEN UPDATE SET {4}\nWHEN NOT MATCHED THEN INSERT ({5}) VALUES ({5})",
      QuoteName(action.id), IncrementalQuery(action), fmt::join(matches, " AND "),
      TargetConditions(BigQueryOptions(action)), EachColumn(columns, "{0} = DATAFORM_SOURCE.{0}"),
      EachColumn(columns));
}

// Replaces each partition for which the query has a row, but for that of NULL, as in Dataform.
std::string InsertOverwrite(const Action& action, const Schema& columns) {
  const JsonFields bigquery = BigQueryOptions(action);
  return fmt::format(
      "CREATE TEMP TABLE dataform_new_rows AS\n{1}\n;\nBEGIN\n"
      "DECLARE dataform_partitions DEFAULT\n"
      "  ARRAY(SELECT DISTINCT {2} FROM dataform_new_rows WHERE {2} IS NOT NULL);\n"
      "MERGE {0} DATAFORM_DEST\nUSING dataform_new_rows DATAFORM_SOURCE\nON FALSE\n"
      "WHEN NOT MATCHED BY SOURCE AND {2} IN UNNEST(dataform_partitions){3} THEN DELETE\n"
      "WHEN NOT MATCHED THEN INSERT ({4}) VALUES ({4});\nEND",
      QuoteName(action.id), IncrementalQuery(action), ReadString(bigquery, "partitionBy"),
      TargetConditions(bigquery), EachColumn(columns));
}

std::string Dml(const Action& action, const Schema& columns) {
  if (ReadString(action.fields(), "incrementalStrategy") == "INSERT_OVERWRITE") {
    return InsertOverwrite(action, columns);
  }
  if (!action.fields().Strings("uniqueKey").empty()) return Merge(action, columns);
  return fmt::format("INSERT INTO {0} ({1})\nSELECT {1} FROM (\n{2}\n)", QuoteName(action.id),
                     EachColumn(columns), IncrementalQuery(action));
}

}  // namespace

bool IsBlank(std::string_view sql) { return LastToken(sql).empty(); }

std::string TableScript(const Action& action, bool is_incremental, const Statements& statements) {
  const JsonFields fields = action.fields();
  Statements all = fields.Strings(is_incremental ? "incrementalPreOps" : "preOps");
  std::ranges::copy(statements, std::back_inserter(all));
  std::ranges::copy(fields.Strings(is_incremental ? "incrementalPostOps" : "postOps"),
                    std::back_inserter(all));
  return Script(std::move(all));
}

Statements Replacement(const Action& action, const Table* existing) {
  const auto create = [&](const std::string& id) {
    return fmt::format("CREATE OR REPLACE {} {}{} AS\n{}", KindKeywords(KindOf(action)),
                       QuoteName(id), Clauses(BigQueryOptions(action)),
                       TrimSpace(ReadString(action.fields(), "query")));
  };
  const auto drop = [](TableKind kind, const std::string& id) {
    return fmt::format("DROP {} {}", KindKeywords(kind), QuoteName(id));
  };
  if (existing == nullptr || existing->kind == KindOf(action)) return {create(action.id)};
  // One kind cannot replace another in a single step, so the statement is tried out first.
  const std::string trial = fmt::format("{}_{}", action.id, RandomId());
  return {create(trial), drop(KindOf(action), trial), drop(existing->kind, action.id),
          create(action.id)};
}

std::string IncrementalQuery(const Action& action) {
  const JsonFields fields = action.fields();
  std::string query = ReadString(fields, "incrementalQuery");
  if (query.empty()) query = ReadString(fields, "query");
  const std::string condition = ReadString(fields, "where");
  if (condition.empty()) return std::string(TrimSpace(query));
  return fmt::format("SELECT * FROM (\n{}\n) AS subquery\nWHERE {}", TrimSpace(query), condition);
}

std::string IncrementalQueryScript(const Action& action) {
  Statements statements = action.fields().Strings("incrementalPreOps");
  statements.push_back(IncrementalQuery(action));
  return Script(std::move(statements));
}

bool HandlesSchemaChange(const Action& action) {
  return action.fields().String("onSchemaChange").value_or("IGNORE") != "IGNORE";
}

Statements Increment(const Action& action, const Schema& existing, const Schema& incoming) {
  const Schema added = Without(incoming, existing);
  const Schema removed = Without(existing, incoming);
  CheckSchemaChange(action, added, removed);
  const std::string alter = "ALTER TABLE " + QuoteName(action.id);
  Statements statements;
  for (const Field& field : added) {
    statements.push_back(fmt::format("{} ADD COLUMN {} {}", alter, QuoteName(field.name),
                                     warehouse::ddl::TypeText(field)));
  }
  for (const Field& field : removed) {
    if (field.mode != Mode::kRequired) continue;
    statements.push_back(
        fmt::format("{} ALTER COLUMN {} DROP NOT NULL", alter, QuoteName(field.name)));
  }
  statements.push_back(Dml(action, incoming));
  // Last, so that no values are lost if the new rows fail.
  if (!removed.empty()) statements.push_back(alter + ' ' + EachColumn(removed, "DROP COLUMN {}"));
  return statements;
}

}  // namespace dremlin::pipeline
