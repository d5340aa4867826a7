#include "types/geography/builder.h"

#include <cmath>

#include "base/module.h"
#include "types/geography/notation.h"

namespace dremlin::geography {

std::optional<Error> CheckPosition(LngLat position) {
  if (!(std::abs(position.lat) <= 90)) {
    return error::InvalidQuery("Latitude must be between -90 and 90 degrees.");
  }
  if (!std::isfinite(position.lng)) return error::InvalidQuery("Longitude must be finite.");
  return std::nullopt;
}

Checked<std::string> Build(const Checked<Drawing>& drawing, const BuildOptions& options) {
  if (!drawing) return drawing.error();
  std::optional<Error> failure;
  const Geography unchecked = ConvertLists<Vertex>(*drawing, [&](const Drawing::Line& list) {
    Geography::Line vertices;
    for (const LngLat position : list) {
      if (!failure) failure = CheckPosition(position);
      vertices.push_back(ToVertex(position));
    }
    return vertices;
  });
  if (failure) return *failure;
  if (unchecked.empty() || KindOf(unchecked) == Kind::kPoint) return Encode(unchecked);
  const Builder& builder = Module<Builder>();
  try {
    return Encode(builder.build(*drawing, options));
  } catch (const Error& error) {
    return error;
  }
}

Checked<std::string> BuildFromGeoJson(std::string_view text, bool make_valid) {
  return Build(ReadGeoJson(text), {.planar = true, .make_valid = make_valid});
}

}  // namespace dremlin::geography
