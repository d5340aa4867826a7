// The calls of the Storage Write API.
#pragma once

#include <memory>

#include "api/grpc/write_api.h"
#include "warehouse/warehouse.h"

namespace dremlin::bigquery_storage {

std::unique_ptr<WriteApi> NewWriteApi(warehouse::Warehouse& warehouse);

}  // namespace dremlin::bigquery_storage
