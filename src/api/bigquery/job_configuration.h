// Turns REST's JobConfiguration into work for the warehouse, and starts it.
#pragma once

#include <memory>

#include "api/http/message.h"
#include "base/json_fields.h"
#include "warehouse/jobs/jobs.h"

namespace dremlin::bigquery {

using UploadedFile = std::shared_ptr<const objects::StagedFile>;

// Throws for a configuration that is malformed, and for a job id that is taken. A dry run is done
// when this returns, and throws its error.
warehouse::JobPtr StartJob(warehouse::Warehouse& warehouse, warehouse::JobRequest request,
                           const UploadedFile& upload = nullptr);

// jobs.insert, which an upload may accompany.
http::Response InsertJob(warehouse::Warehouse& warehouse, const http::Request& request,
                         const Json& body, const UploadedFile& upload = nullptr);

}  // namespace dremlin::bigquery
