#include "cli/query/fugue.h"

#include "cli/bigquery_client.h"
#include "objects/file.h"

namespace dremlin::cli {

void AddFugueOptions(Json& query, const QueryOptions& options) {
  if (options.dialect != Dialect::kFugue) {
    if (options.variables.empty()) return;
    throw error::Invalid("--var needs --dialect fugue; GoogleSQL takes --param");
  }
  query["dremlinDialect"] = "fugue";
  for (const std::string& variable : options.variables) {
    const size_t equals = variable.find('=');
    if (equals == std::string::npos) {
      throw error::Invalid("--var takes NAME=VALUE, not '{}'", variable);
    }
    query["dremlinVariables"][variable.substr(0, equals)] = variable.substr(equals + 1);
  }
}

std::filesystem::path WriteChart(const Json& chart, const std::filesystem::path& folder) {
  if (!folder.empty()) std::filesystem::create_directories(folder);
  const std::string kind = std::filesystem::path(TextAt(chart, "/kind")).filename();
  std::filesystem::path path = folder / (kind + ".svg");
  for (int number = 2; std::filesystem::exists(path); ++number) {
    path = folder / fmt::format("{}-{}.svg", kind, number);
  }
  objects::File(path, O_WRONLY | O_CREAT | O_EXCL).Write(TextAt(chart, "/svg"));
  return path;
}

}  // namespace dremlin::cli
