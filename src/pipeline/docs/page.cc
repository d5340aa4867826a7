#include "pipeline/docs/page.h"

#include "pipeline/docs/lineage.h"
#include "pipeline/embedded_files.h"
#include "pipeline/run/graph_runner.h"
#include "warehouse/access/rights.h"
#include "warehouse/ddl/definition_text.h"

namespace dremlin::pipeline {
namespace {

using Lineage = std::map<SourceColumn, SourceColumns>;

// A script's temporary tables are looked through.
void NoteLineage(const warehouse::Context& context, const TableName& name,
                 const sql::ast::Query& query, Lineage& lineage) {
  const Catalog catalog = context.catalog();
  const Schema& schema = catalog.GetTable(name)->schema;
  const std::vector<SourceColumns> columns = ColumnLineage(context, query);
  for (size_t i = 0; i < std::min(schema.size(), columns.size()); ++i) {
    SourceColumns sources;
    for (const SourceColumn& source : columns[i]) {
      if (source.table.parent().is_hidden() && lineage.contains(source)) {
        sources.insert(lineage[source].begin(), lineage[source].end());
      } else {
        sources.insert(source);
      }
    }
    lineage[{name, schema[i].name}] = std::move(sources);
  }
}

Json ColumnsJson(const Action& action, const Schema& schema, const std::string& prefix,
                 Lineage& lineage) {
  Json columns = Json::array();
  for (const Field& field : schema) {
    const std::string path = prefix + field.name;
    const auto described = action.columns.find(path);
    Json sources = Json::array();
    for (const auto& [table, column] : lineage[{action.target, path}]) {
      sources.push_back({{"table", IdOf(table)}, {"column", column}});
    }
    columns.push_back(
        {{"name", path},
         {"type", warehouse::ddl::TypeText(field)},
         {"description", described != action.columns.end() ? described->second : field.description},
         {"sources", std::move(sources)}});
    for (Json& inner : ColumnsJson(action, field.fields, path + '.', lineage)) {
      columns.push_back(std::move(inner));
    }
  }
  return columns;
}

// What the rehearsal has made is the caller's own, but a table that was there needs a grant.
TablePtr ShownTable(const warehouse::Context& context, const Catalog& rehearsed,
                    const TableName& name) {
  const Catalog real = context.warehouse->catalog();
  const bool is_hidden = !context.caller().is_admin() && real.FindTable(name) != nullptr &&
                         !warehouse::access::Rights(context, real).Shows(name);
  return is_hidden ? nullptr : rehearsed.FindTable(name);
}

// No text in it can end the script element that holds it.
std::string EmbeddableText(const Json& json) {
  std::string text;
  for (const char c : json.dump(-1, ' ', false, Json::error_handler_t::replace)) {
    c == '<' ? text += "\\u003c" : text += c;
  }
  return text;
}

}  // namespace

std::string DocsPage(const warehouse::Context& context, const Graph& graph,
                     const std::string& title) {
  Lineage lineage;
  warehouse::Rehearsal rehearsal{context.warehouse->catalog(), [&](const auto&... definition) {
                                   NoteLineage(definition..., lineage);
                                 }};
  for (const Action& action : graph.actions) {
    const bool creates = action.builds_table() || action.fields().Bool("hasOutput") == true;
    if (creates && !action.disabled) rehearsal.catalog.Remove(action.target);
  }
  const Json everything = Json::object();
  Run run(Json::object());
  RehearseGraph(context, graph, RunOptions(JsonFields(everything)), rehearsal, run);
  std::map<std::string, std::string> problems;
  for (const Json& step : run.Steps()) problems[step["id"]] = step.value("message", "");

  Json actions = Json::array();
  for (const Action& action : graph.actions) {
    if (action.type == ActionType::kTest) continue;
    Json& json = actions.emplace_back(ActionJson(action));
    const TablePtr table = ShownTable(context, rehearsal.catalog, action.target);
    json["schema"] = ColumnsJson(action, table ? table->schema : Schema{}, "", lineage);
    json["problem"] = problems[action.id];
  }
  constexpr std::string_view kPlaceholder = "PROJECT_JSON";
  std::string page(DocsPageTemplate());
  return page.replace(page.find(kPlaceholder), kPlaceholder.size(),
                      EmbeddableText({{"title", title}, {"actions", std::move(actions)}}));
}

}  // namespace dremlin::pipeline
