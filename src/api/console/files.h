// Serves the console's page and bundle from lib/console, under a strict content security policy.
#pragma once

#include "api/http/router.h"

namespace dremlin::console {

void AddFileRoutes(http::Router& router);

}  // namespace dremlin::console
