// The names in a project, and the words that could complete one that is partly typed.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cli/bigquery_client.h"

namespace dremlin::cli {

std::vector<std::string> DatasetNames(BigQueryClient& client);
std::vector<std::string> TableNames(BigQueryClient& client, const std::string& dataset);
// The "fields" of a table's schema. A name without a dot is in `default_dataset`.
Json TableFields(BigQueryClient& client, const std::string& table,
                 const std::string& default_dataset);

// Keywords, functions, datasets, tables, and the columns of the tables that `statement` names.
std::vector<std::string> Completions(BigQueryClient& client, const std::string& default_dataset,
                                     std::string_view word, std::string_view statement);

}  // namespace dremlin::cli
