// The queries that a user has saved by name, kept with the warehouse in one JSON file.
#pragma once

#include <filesystem>

#include "api/http/router.h"

namespace dremlin::console {

void AddSavedQueryRoutes(http::Router& router, std::filesystem::path file);

}  // namespace dremlin::console
