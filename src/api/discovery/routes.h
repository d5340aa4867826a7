// BigQuery's discovery document, from which bq and google-api-python-client build their methods.
#pragma once

#include "api/http/router.h"

namespace dremlin::discovery {

void AddRoutes(http::Router& router);

}  // namespace dremlin::discovery
