// Checks and repairs the shapes that users give.
#include <s2/s2shape_measures.h>

#include <numbers>

#include "functions/geography/s2/overlay.h"
#include "functions/geography/s2/planar.h"

namespace dremlin::geography {
namespace {

void CheckEdges(const Geography::Line& line) {
  for (size_t i = 1; i < line.size(); ++i) {
    if (S1Angle(ToS2(line[i - 1]), -ToS2(line[i])) < kSnapRadius) {
      throw error::InvalidQuery("Vertices {} and {} are antipodal", i - 1, i);
    }
  }
}

std::unique_ptr<S2Loop> ValidLoop(const Geography::Line& ring, size_t number) {
  if (ring.empty()) return std::make_unique<S2Loop>(S2Loop::kFull());
  const Points vertices = ToLoop(ring);
  if (vertices.size() < 3) {
    throw error::InvalidQuery(
        "Polygon loop should have at least 3 unique vertices, but only had {}; in loop {}",
        vertices.size(), number);
  }
  auto loop = std::make_unique<S2Loop>(vertices, S2Debug::DISABLE);
  if (S2Error error; loop->FindValidationError(&error)) {
    throw error::InvalidQuery("Invalid polygon loop: {}; in loop {}", error.text(), number);
  }
  return loop;
}

Geography PolygonOf(const Geography::Polygon& rings, bool oriented) {
  if (rings.empty()) return {};
  if (rings.size() == 1 && rings[0].empty()) return {.polygons = {rings}};
  // Each loop encloses its own side: the shell the polygon, and a hole what is cut out of it.
  std::vector<std::unique_ptr<S2Loop>> loops;
  for (const Geography::Line& ring : rings) {
    auto loop = ValidLoop(ring, loops.size() + 1);
    if (!oriented && !ring.empty()) loop->Normalize();
    if (oriented && !loops.empty()) loop->Invert();
    if (!loops.empty() && !loops[0]->Contains(*loop)) {
      throw error::InvalidQuery("Polygon's first loop must be a shell that contains loop {}",
                                loops.size() + 1);
    }
    loops.push_back(std::move(loop));
  }
  const bool has_full_shell = loops[0]->is_full();
  if (has_full_shell) loops.erase(loops.begin());
  S2Polygon polygon(std::move(loops), S2Debug::DISABLE);
  if (S2Error error; polygon.num_loops() > 1 && polygon.FindValidationError(&error)) {
    throw error::InvalidQuery("Invalid polygon: {}", error.text());
  }
  for (int i = 0; i < polygon.num_loops(); ++i) {
    if (polygon.loop(i)->depth() > (has_full_shell ? 0 : 1)) {
      throw error::InvalidQuery("Invalid nesting: a polygon's holes must not contain each other");
    }
  }
  if (has_full_shell) polygon.Invert();
  return Rebuild(FromS2(polygon), S2Builder::Options(MicrometreSnap()));
}

Geography Repair(const Geography::Polygon& rings) {
  Geography filled = EvenOddFill(rings, S2::Origin(), /*inverted=*/false);
  if (S2::GetArea(*ToShape(filled.polygons)) <= 2 * std::numbers::pi) return filled;
  return EvenOddFill(rings, S2::Origin(), /*inverted=*/true);
}

// Such a polygon may be larger than a hemisphere, or have edges that coincide on the globe.
bool ReachesAroundMap(const Drawing::Line& shell) {
  const auto [west, east] = std::ranges::minmax(shell, {}, &LngLat::lng);
  return east.lng - west.lng >= 180;
}

Geography FillAsOnMap(const Drawing::Polygon& drawn, const Geography::Polygon& rings) {
  constexpr LngLat kUnusualPlace = {12.3456789, 89.87654321};
  bool is_inside = false;
  for (const Drawing::Line& ring : drawn) {
    for (size_t i = 0; i < ring.size(); ++i) {
      const LngLat a = ring[i];
      const LngLat b = ring[(i + 1) % ring.size()];
      // Counts the edges that pass to the north of the place, on any copy of the map.
      const double west = std::min(a.lng, b.lng);
      const double lng = kUnusualPlace.lng + 360 * std::ceil((west - kUnusualPlace.lng) / 360);
      if (lng >= std::max(a.lng, b.lng)) continue;
      is_inside ^= std::lerp(a.lat, b.lat, (lng - a.lng) / (b.lng - a.lng)) > kUnusualPlace.lat;
    }
  }
  return EvenOddFill(rings, ToS2(ToVertex(kUnusualPlace)), is_inside);
}

Geography BuildPolygon(const Drawing::Polygon& drawn, const Geography::Polygon& rings,
                       const BuildOptions& options) {
  if (rings[0].empty()) return PolygonOf(rings, options.oriented);
  for (const Geography::Line& ring : rings) {
    CheckEdges(ring);
    if (!options.make_valid && ring.front() != ring.back()) {
      throw error::InvalidQuery("Polygon loop is not closed: its first and last vertex differ");
    }
  }
  if (options.planar && ReachesAroundMap(drawn[0])) return FillAsOnMap(drawn, rings);
  try {
    return PolygonOf(rings, options.oriented);
  } catch (const Error&) {
    if (!options.make_valid) throw;
    return Repair(rings);
  }
}

Geography::Line ToVertices(const Drawing::Line& positions) {
  Geography::Line vertices(positions.size());
  std::ranges::transform(positions, vertices.begin(), ToVertex);
  return vertices;
}

Geography Tidy(Geography shapes, bool split_crossings) {
  for (Geography::Line& line : shapes.lines) {
    CheckEdges(line);
    if (line.size() == 1) line.push_back(line[0]);
  }
  return Unite(shapes, split_crossings);
}

Geography Build(const Drawing& drawing, const BuildOptions& options) {
  Geography shapes = ConvertLists<Vertex>(drawing, [&](const Drawing::Line& list) {
    return options.planar && &list != &drawing.points ? FollowMapEdges(list) : ToVertices(list);
  });
  const auto polygons = std::exchange(shapes.polygons, {});
  for (size_t i = 0; i < polygons.size(); ++i) {
    shapes.Append(BuildPolygon(drawing.polygons[i], polygons[i], options));
  }
  return Tidy(std::move(shapes), /*split_crossings=*/false);
}

}  // namespace

void AddConstruction(Sphere& sphere) {
  sphere.build = Build;
  sphere.polygon_of = PolygonOf;
  sphere.unite = [](const Geography& shapes, bool split_crossings) {
    return Tidy(shapes, split_crossings);
  };
}

}  // namespace dremlin::geography
