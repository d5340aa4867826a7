// Google's batch protocol: several calls in one multipart request.
#pragma once

#include "api/http/router.h"

namespace dremlin::http {

// Serves POST /batch and /batch/API/VERSION with the router's other routes.
void AddBatchRoutes(Router& router);

}  // namespace dremlin::http
