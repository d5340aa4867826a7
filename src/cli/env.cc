#include "cli/commands.h"
#include "cli/data_folder.h"
#include "cli/terminal.h"

namespace dremlin::cli {
namespace {

std::string ShellQuoted(std::string_view text) {
  std::string quoted = "'";
  for (const char c : text) quoted += c == '\'' ? R"('\'')" : std::string(1, c);
  return quoted + "'";
}

std::string ServerUrl(const ClientOptions& client) {
  if (const std::string& url = client.endpoint; !url.empty()) {
    return url.substr(0, url.find_last_not_of('/') + 1);
  }
  if (const auto server = DataFolder(client.data).TakeOrFindServer()) return server->url;
  fmt::println(stderr,
               "No server is running, so these are the settings for a plain `dremlin serve`.");
  return fmt::format("http://127.0.0.1:{}", kDefaultPort);
}

}  // namespace

int PrintEnvironment(const ClientOptions& client) {
  const std::string url = ServerUrl(client);
  const std::vector<std::pair<const char*, std::string>> variables = {
      {"DREMLIN_ENDPOINT", url},
      {"BIGQUERY_EMULATOR_HOST", url},
      {"STORAGE_EMULATOR_HOST", url},
      {"CLOUDSDK_API_ENDPOINT_OVERRIDES_BIGQUERY", url + "/"},
      {"CLOUDSDK_API_ENDPOINT_OVERRIDES_STORAGE", url + "/storage/v1/"},
      {"CLOUDSDK_AUTH_ACCESS_TOKEN", client.token.empty() ? "local" : client.token},
      {"CLOUDSDK_CORE_PROJECT", client.project},
      {"GOOGLE_CLOUD_PROJECT", client.project},
      {"DREMLIN_PROJECT", client.project}};
  for (const auto& [name, value] : variables) {
    WriteOutput(fmt::format("export {}={}\n", name, ShellQuoted(value)));
  }
  return 0;
}

}  // namespace dremlin::cli
