// Reads the queryParameters of a query's configuration.
#pragma once

#include <vector>

#include "base/json_fields.h"
#include "warehouse/context.h"

namespace dremlin::bigquery {

std::vector<warehouse::QueryParameter> ReadQueryParameters(const JsonFields& query);

}  // namespace dremlin::bigquery
