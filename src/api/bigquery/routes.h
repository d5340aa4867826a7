// BigQuery's REST API, version 2.
#pragma once

#include "api/http/router.h"
#include "warehouse/warehouse.h"

namespace dremlin::bigquery {

// Serves /bigquery/v2/..., and uploads for load jobs. The warehouse must outlive the router.
void AddRoutes(http::Router& router, warehouse::Warehouse& warehouse);

}  // namespace dremlin::bigquery
