// A GEOGRAPHY in S2's terms.
#pragma once

#include <s2/mutable_s2shape_index.h>
#include <s2/s2earth.h>
#include <s2/s2lax_polygon_shape.h>

#include "functions/geography/sphere.h"

namespace dremlin::geography {

// As in BigQuery, places that are within a micrometre of each other count as one.
inline constexpr S1Angle kSnapRadius = S2Earth::MetersToAngle(1e-6);

using Points = std::vector<S2Point>;

inline S2Point ToS2(const Vertex& vertex) { return {vertex.x, vertex.y, vertex.z}; }
inline Vertex FromS2(const S2Point& point) { return {point.x(), point.y(), point.z()}; }
Points ToS2(const Geography::Line& line);
Geography::Line FromS2(S2PointSpan points);
// Without repeated vertices, the closing one included.
Points ToLoop(const Geography::Line& ring);
std::unique_ptr<S2LaxPolygonShape> ToShape(std::span<const Geography::Polygon> polygons);

// It has at most one shape of points, then one for each line, then at most one for all polygons.
class Index {
 public:
  explicit Index(const Geography& geography);
  static const Index& Of(const Operand& operand);

  const MutableS2ShapeIndex& shapes() const { return shapes_; }
  std::vector<std::unique_ptr<S2Shape>> Release() && { return shapes_.ReleaseAll(); }
  // Null if there are no polygons.
  const S2Shape* polygons() const { return polygons_; }
  bool has_only_polygons() const { return polygons_ != nullptr && shapes_.num_shape_ids() == 1; }

  // For a point that has an edge near it, the first may answer either way.
  bool PolygonsContain(const S2Point& point) const;
  bool HasEdgeNear(const S2Point& point) const;

 private:
  // S2 builds its cells on first use, which pays only if many questions follow.
  bool IsWorthBuilding() const { return ++questions_ > 8; }

  MutableS2ShapeIndex shapes_;
  const S2Shape* polygons_ = nullptr;
  mutable size_t questions_ = 0;
};

inline const MutableS2ShapeIndex* ShapesOf(const Operand& operand) {
  return &Index::Of(operand).shapes();
}

// Each fills in its part of the interface.
void AddConstruction(Sphere& sphere);
void AddTransformations(Sphere& sphere);
void AddFlattening(Sphere& sphere);
void AddRelations(Sphere& sphere);
void AddMeasures(Sphere& sphere);

}  // namespace dremlin::geography
