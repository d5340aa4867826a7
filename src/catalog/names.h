// The full names of datasets, tables and routines, and the rules for spelling them.
#pragma once

#include <compare>
#include <string>
#include <string_view>

namespace dremlin {

struct DatasetName {
  std::string project;
  std::string dataset;

  // Results and temporary tables live in datasets that listings leave out.
  bool is_hidden() const { return dataset.starts_with('_'); }
  // "project:dataset", as errors and resource ids spell it.
  std::string ToString() const { return project + ':' + dataset; }
  auto operator<=>(const DatasetName&) const = default;
};

struct TableName {
  std::string project;
  std::string dataset;
  std::string table;

  DatasetName parent() const { return {project, dataset}; }
  // "project:dataset.table".
  std::string ToString() const { return project + ':' + dataset + '.' + table; }
  auto operator<=>(const TableName&) const = default;
};

struct RoutineName {
  std::string project;
  std::string dataset;
  std::string routine;

  DatasetName parent() const { return {project, dataset}; }
  std::string ToString() const { return project + ':' + dataset + '.' + routine; }
  auto operator<=>(const RoutineName&) const = default;
};

// Each throws BigQuery's error for a name that it would refuse to create.
void CheckDatasetId(std::string_view id);
void CheckTableId(std::string_view id);
void CheckRoutineId(std::string_view id);

}  // namespace dremlin
