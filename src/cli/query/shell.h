// The interactive SQL shell.
#pragma once

#include "cli/bigquery_client.h"
#include "cli/options.h"

namespace dremlin::cli {

// Returns when the user leaves.
void RunShell(BigQueryClient& client, const QueryOptions& options);

}  // namespace dremlin::cli
