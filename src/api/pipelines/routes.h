// Dremlin's own API for pipelines, their runs and their schedules (docs/pipelines.md).
#pragma once

#include "api/http/router.h"

namespace dremlin::pipeline {
struct Pipelines;
}

namespace dremlin::pipelines_api {

inline constexpr std::string_view kBasePath = "/dremlin/v1";

void AddRoutes(http::Router& router, pipeline::Pipelines& pipelines);

}  // namespace dremlin::pipelines_api
