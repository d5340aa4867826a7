// What the calls of the Read API and of the Write API share.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "catalog/names.h"

namespace dremlin::bigquery_storage {

// The ids in a name such as "projects/P/datasets/D", if its collections are these.
std::optional<std::vector<std::string>> IdsOf(std::string_view name,
                                              std::initializer_list<std::string_view> collections);
// Of "projects/P/datasets/D/tables/T".
TableName ParseTablePath(std::string_view path);

// For work that analyzes SQL, for which the stacks of gRPC's threads are too small.
void RunOnLargeStack(const std::function<void()>& work);

}  // namespace dremlin::bigquery_storage
