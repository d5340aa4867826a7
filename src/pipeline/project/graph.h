// The actions of a compiled project, and which of them a run selects.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/json_fields.h"
#include "catalog/metadata.h"
#include "catalog/names.h"

namespace dremlin::pipeline {

enum class ActionType {
  kDeclaration,
  kTable,
  kView,
  kMaterializedView,
  kIncremental,
  kOperations,
  kAssertion,
  kTest,
  kQuery,
  kNotebook,
  kDataPreparation,
};

std::string_view ActionTypeName(ActionType type);

// "project.dataset.name".
std::string IdOf(const TableName& name);

struct Action {
  std::string id;  // project.dataset.name, or the bare name of a test or a query.
  TableName target;
  ActionType type = ActionType::kQuery;
  std::string file;
  std::string description;
  std::map<std::string, std::string> columns;  // Descriptions, by dotted path.
  Labels labels;
  std::vector<std::string> tags;
  bool disabled = false;
  std::vector<std::string> dependencies;  // Ids of earlier actions.
  Json definition;                        // All that Dataform says of it.

  bool builds_table() const {
    return type >= ActionType::kTable && type <= ActionType::kIncremental;
  }
  JsonFields fields() const { return JsonFields(definition, id); }
};

Json ActionJson(const Action& action);

struct Graph {
  // From Dataform's CompiledGraph. If `project` is empty, the graph's own default applies.
  static Graph Read(const Json& compiled, std::string project);
  static Graph OfQuery(const std::string& name, const std::string& sql, std::string project);

  std::string project;  // Of the jobs.
  std::string location;
  std::vector<Action> actions;  // Each comes after those that it depends on.
};

struct RunOptions {
  explicit RunOptions(const JsonFields& json);

  std::vector<std::string> actions;
  std::vector<std::string> tags;
  bool include_dependencies;
  bool include_dependents;
  bool full_refresh;
  bool dry_run;
  bool only_changed;
  bool test;
};

// In the graph's order. Throws for a name that is unknown or ambiguous, and for tags that no
// action has.
std::vector<const Action*> Select(const Graph& graph, const RunOptions& options);

}  // namespace dremlin::pipeline
