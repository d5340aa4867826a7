// The command line's client of the pipelines API.
#pragma once

#include "api/pipelines/routes.h"
#include "cli/bigquery_client.h"
#include "cli/target.h"

namespace dremlin::cli {

// Empty unless the user has named one, since a project's settings name their own.
inline std::string GivenProject(const ClientOptions& client) {
  return client.project_is_given ? client.project : "";
}

class PipelinesClient {
 public:
  PipelinesClient(const ClientOptions& options, Target::Stay stay)
      : target_(options, stay), client_(target_.Connect(), options.project) {}

  Json Call(std::string method, std::string_view path, const Json& body = nullptr) {
    return client_.Send(
        JsonRequest(std::move(method), fmt::format("{}{}", pipelines_api::kBasePath, path), body));
  }

 private:
  Target target_;
  BigQueryClient client_;
};

}  // namespace dremlin::cli
