#include "pipeline/project/graph.h"

#include "catalog/dataset.h"
#include "catalog/json_members.h"
#include "pipeline/project/folder.h"

namespace dremlin::pipeline {
namespace {

ActionType TableType(const JsonFields& table) {
  const std::string type = ToLower(table.String("enumType").value_or(ReadString(table, "type")));
  if (type == "incremental") return ActionType::kIncremental;
  if (type != "view") return ActionType::kTable;
  return ReadFlag(table, "materialized") ? ActionType::kMaterializedView : ActionType::kView;
}

TableName ReadTarget(const JsonFields& target, const std::string& default_project) {
  const std::string project = ReadString(target, "database");
  return {project.empty() ? default_project : project, ReadString(target, "schema"),
          target.RequiredString("name")};
}

void ReadDescriptor(const JsonFields& descriptor, Action& action) {
  action.description = ReadString(descriptor, "description");
  action.labels = descriptor.StringMap("bigqueryLabels");
  for (const JsonFields& column : descriptor.Objects("columns")) {
    const std::string path = fmt::to_string(fmt::join(column.Strings("path"), "."));
    action.columns[path] = ReadString(column, "description");
  }
}

Action ReadAction(const JsonFields& json, ActionType type, const std::string& project) {
  Action action{.type = type == ActionType::kTable ? TableType(json) : type,
                .file = ReadString(json, "fileName"),
                .tags = json.Strings("tags"),
                .disabled = ReadFlag(json, "disabled"),
                .definition = json.json()};
  if (type == ActionType::kTest) {
    action.id = action.target.table = json.RequiredString("name");
    return action;
  }
  action.target = ReadTarget(json.RequiredObject("target"), project);
  action.id = IdOf(action.target);
  if (const auto descriptor = json.Object("actionDescriptor")) ReadDescriptor(*descriptor, action);
  for (const JsonFields& target : json.Objects("dependencyTargets")) {
    action.dependencies.push_back(IdOf(ReadTarget(target, project)));
  }
  return action;
}

std::vector<Action> InRunnableOrder(std::vector<Action> actions) {
  std::unordered_map<std::string, size_t> index_of;
  for (size_t i = 0; i < actions.size(); ++i) {
    if (!index_of.emplace(actions[i].id, i).second) {
      throw error::Invalid("Two actions have the name {}", actions[i].id);
    }
  }
  std::vector<std::vector<size_t>> dependents(actions.size());
  std::vector<size_t> awaited(actions.size());
  std::vector<size_t> order;
  for (size_t i = 0; i < actions.size(); ++i) {
    std::vector<std::string>& needs = actions[i].dependencies;
    std::erase_if(needs, [&](const std::string& id) { return !index_of.contains(id); });
    for (const std::string& id : needs) dependents[index_of[id]].push_back(i);
    awaited[i] = needs.size();
    if (needs.empty()) order.push_back(i);
  }
  std::vector<Action> ordered;
  for (size_t next = 0; next < order.size(); ++next) {
    ordered.push_back(std::move(actions[order[next]]));
    for (const size_t dependent : dependents[order[next]]) {
      if (--awaited[dependent] == 0) order.push_back(dependent);
    }
  }
  if (ordered.size() < actions.size()) throw error::Invalid("The actions depend on each other");
  return ordered;
}

std::string SqlOf(const Action& action) {
  const JsonFields fields = action.fields();
  if (action.type == ActionType::kTest) return ReadString(fields, "testQuery");
  if (!fields.Has("queries")) return ReadString(fields, "query");
  return fmt::to_string(fmt::join(fields.Strings("queries"), "\n---\n"));
}

const Action* FindNamed(const std::vector<const Action*>& actions, const std::string& name) {
  std::vector<std::string_view> ids;
  const Action* found = nullptr;
  for (const Action* action : actions) {
    if (action->id == name) return action;
    if (action->id.ends_with('.' + name)) ids.push_back((found = action)->id);
  }
  if (ids.empty()) throw error::Invalid("No action has the name {}", name);
  if (ids.size() > 1) {
    throw error::Invalid("The name {} is ambiguous; use one of {}", name, fmt::join(ids, ", "));
  }
  return found;
}

}  // namespace

std::string IdOf(const TableName& name) {
  return fmt::format("{}.{}.{}", name.project, name.dataset, name.table);
}

std::string_view ActionTypeName(ActionType type) {
  constexpr std::array<std::string_view, 11> kNames = {
      "declaration", "table", "view",  "materialized view", "incremental",     "operations",
      "assertion",   "test",  "query", "notebook",          "data preparation"};
  return kNames[static_cast<size_t>(type)];
}

Json ActionJson(const Action& action) {
  const auto& [project, dataset, name] = action.target;
  return {{"id", action.id},
          {"target", {{"database", project}, {"schema", dataset}, {"name", name}}},
          {"type", ActionTypeName(action.type)},
          {"file", action.file},
          {"description", action.description},
          {"columns", action.columns},
          {"tags", action.tags},
          {"disabled", action.disabled},
          {"dependencies", action.dependencies},
          {"sql", TrimSpace(SqlOf(action))}};
}

Graph Graph::Read(const Json& compiled, std::string project) {
  constexpr std::array<std::pair<std::string_view, ActionType>, 7> kLists = {
      {{"declarations", ActionType::kDeclaration},
       {"tables", ActionType::kTable},
       {"operations", ActionType::kOperations},
       {"assertions", ActionType::kAssertion},
       {"notebooks", ActionType::kNotebook},
       {"dataPreparations", ActionType::kDataPreparation},
       {"tests", ActionType::kTest}}};
  const JsonFields json(compiled, "graph");
  Graph graph{std::move(project)};
  if (const auto settings = json.Object("projectConfig")) {
    if (graph.project.empty()) graph.project = ReadString(*settings, "defaultDatabase");
    graph.location = ReadString(*settings, "defaultLocation");
  }
  if (graph.project.empty()) graph.project = kDefaultProject;
  if (graph.location.empty()) graph.location = kDefaultLocation;
  for (const auto& [list, type] : kLists) {
    for (const JsonFields& action : json.Objects(list)) {
      // Versions 1 and 2 have already pasted such a query wherever it is used.
      if (ReadString(action, "type") == "inline") continue;
      graph.actions.push_back(ReadAction(action, type, graph.project));
    }
  }
  graph.actions = InRunnableOrder(std::move(graph.actions));
  return graph;
}

Graph Graph::OfQuery(const std::string& name, const std::string& sql, std::string project) {
  Graph graph = Read(Json::object(), std::move(project));
  graph.actions.push_back({.id = name, .definition = {{"queries", Json::array({sql})}}});
  return graph;
}

RunOptions::RunOptions(const JsonFields& json)
    : actions(json.Strings("actions")),
      tags(json.Strings("tags")),
      include_dependencies(ReadFlag(json, "includeDeps")),
      include_dependents(ReadFlag(json, "includeDependents")),
      full_refresh(ReadFlag(json, "fullRefresh")),
      dry_run(ReadFlag(json, "dryRun")),
      only_changed(ReadFlag(json, "changed")),
      test(ReadFlag(json, "test")) {}

std::vector<const Action*> Select(const Graph& graph, const RunOptions& options) {
  std::vector<const Action*> actions;
  for (const Action& action : graph.actions) {
    const bool is_test = action.type == ActionType::kTest;
    if (action.type != ActionType::kDeclaration && is_test == options.test) {
      actions.push_back(&action);
    }
  }
  if (options.actions.empty() && options.tags.empty()) return actions;

  std::set<std::string> chosen;
  for (const std::string& name : options.actions) chosen.insert(FindNamed(actions, name)->id);
  for (const Action* action : actions) {
    if (std::ranges::find_first_of(action->tags, options.tags) != action->tags.end()) {
      chosen.insert(action->id);
    }
  }
  if (chosen.empty())
    throw error::Invalid("No action has the tag {}", fmt::join(options.tags, " or "));
  const auto is_chosen = [&](const std::string& id) { return chosen.contains(id); };
  for (const Action* action : std::views::reverse(actions)) {
    if (!options.include_dependencies || !is_chosen(action->id)) continue;
    chosen.insert(action->dependencies.begin(), action->dependencies.end());
  }
  // A declaration is a dependency that is never run, so what else reads it is no dependent.
  for (const Action& action : graph.actions) {
    if (action.type == ActionType::kDeclaration) {
      chosen.erase(action.id);
    } else if (options.include_dependents && std::ranges::any_of(action.dependencies, is_chosen)) {
      chosen.insert(action.id);
    }
  }
  std::erase_if(actions, [&](const Action* action) { return !is_chosen(action->id); });
  return actions;
}

}  // namespace dremlin::pipeline
