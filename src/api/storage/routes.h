// The Cloud Storage JSON API.
#pragma once

#include "api/http/router.h"
#include "objects/store.h"

namespace dremlin::cloud_storage {

// Serves /storage/v1/..., uploads, downloads and plain GET /BUCKET/OBJECT. That last matches
// almost any path, so add these routes after all others. The store must outlive the router.
void AddRoutes(http::Router& router, objects::Store& store);

}  // namespace dremlin::cloud_storage
