// The commands. Each returns its exit status, or throws what went wrong.
#pragma once

#include <string>
#include <vector>

#include "cli/options.h"

namespace dremlin::cli {

int Serve(const ServeOptions& options);
int PrintEnvironment(const ClientOptions& client);
int Query(const ClientOptions& client, const QueryOptions& options);
int Load(const ClientOptions& client, const LoadOptions& options);
int Exec(const ClientOptions& client, const std::vector<std::string>& command);

}  // namespace dremlin::cli
