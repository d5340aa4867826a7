// The Storage Read API's sessions and streams.
#pragma once

#include <memory>

#include "api/grpc/read_api.h"
#include "warehouse/warehouse.h"

namespace dremlin::bigquery_storage {

std::unique_ptr<ReadApi> NewReadApi(warehouse::Warehouse& warehouse);

}  // namespace dremlin::bigquery_storage
