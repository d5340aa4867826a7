// Turns the shapes that a text gives into a valid GEOGRAPHY.
#pragma once

#include "types/geography/shapes.h"

namespace dremlin::geography {

struct BuildOptions {
  bool oriented = false;    // A ring has its interior to the left, rather than on its smaller side.
  bool planar = false;      // Edges are straight on a map, rather than geodesics.
  bool make_valid = false;  // Invalid polygons are repaired, rather than refused.
};

// Each of these returns the encoded value.
Checked<std::string> Build(const Checked<Drawing>& drawing, const BuildOptions& options);
// GeoJSON's edges are planar.
Checked<std::string> BuildFromGeoJson(std::string_view text, bool make_valid);

// The error, unless the position is finite and between the poles.
std::optional<Error> CheckPosition(LngLat position);

// The part of the work that needs S2, and so lies in the geography module.
struct Builder {
  static constexpr std::string_view kModuleName = "geography";

  // Throws error::InvalidQuery.
  Geography (*build)(const Drawing& drawing, const BuildOptions& options) = nullptr;
};

}  // namespace dremlin::geography
