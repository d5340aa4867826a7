#include "engine/duckdb/storage/profile.h"

#include <duckdb/main/client_config.hpp>

#include "base/json_fields.h"

namespace dremlin::storage {
namespace {

std::vector<size_t> AddSteps(const Json& parent, Json& steps) {
  std::vector<size_t> indexes;
  if (!parent.contains("children")) return indexes;
  for (const Json& node : parent["children"]) {
    const std::vector<size_t> inputs = AddSteps(node, steps);
    indexes.push_back(steps.size());
    steps.push_back({{"name", node.value("operator_type", "")},
                     {"rows", node.value("operator_cardinality", int64_t{0})},
                     {"millis", 1000 * node.value("operator_timing", 0.0)},
                     {"inputs", inputs}});
  }
  return indexes;
}

}  // namespace

Json Profile(duckdb::Connection& connection, const std::function<void()>& run) {
  duckdb::ClientConfig& config = duckdb::ClientConfig::GetConfig(*connection.context);
  config.enable_profiler = true;
  config.emit_profiler_output = false;
  run();
  const std::string text = connection.GetProfilingInformation(duckdb::ProfilerPrintFormat::JSON);
  config.enable_profiler = false;
  Json steps = Json::array();
  AddSteps(Json::parse(text, nullptr, false), steps);
  return steps;
}

}  // namespace dremlin::storage
