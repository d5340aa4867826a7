// The web console's files, and the few calls that it needs beyond Google's APIs.
#pragma once

#include <filesystem>

#include "api/http/router.h"
#include "objects/store.h"

namespace dremlin::console {

// A data folder that holds this file is the demo's.
inline constexpr std::string_view kDemoMarker = "demo";

// Add these before Cloud Storage's routes, which take any path for an object's.
void AddRoutes(http::Router& router, const objects::Store& store,
               const std::filesystem::path& data_folder);

}  // namespace dremlin::console
