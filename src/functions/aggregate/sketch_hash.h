// The hash in BigQuery's HLL++ sketches, which Google publishes as Fingerprint2011.
#pragma once

#include <cstdint>
#include <string_view>

namespace dremlin::functions {

uint64_t SketchHash(std::string_view value);

}  // namespace dremlin::functions
