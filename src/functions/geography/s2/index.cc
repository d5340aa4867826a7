#include "functions/geography/s2/index.h"

#include <s2/s2closest_edge_query.h>
#include <s2/s2contains_point_query.h>
#include <s2/s2lax_polyline_shape.h>
#include <s2/s2point_vector_shape.h>
#include <s2/s2shapeutil_contains_brute_force.h>

namespace dremlin::geography {

Points ToS2(const Geography::Line& line) {
  Points points;
  points.reserve(line.size());
  for (const Vertex& vertex : line) points.push_back(ToS2(vertex));
  return points;
}

Geography::Line FromS2(S2PointSpan points) {
  Geography::Line line;
  line.reserve(points.size() + 1);
  for (const S2Point& point : points) line.push_back(FromS2(point));
  return line;
}

Points ToLoop(const Geography::Line& ring) {
  Points loop = ToS2(ring);
  loop.erase(std::unique(loop.begin(), loop.end()), loop.end());
  if (loop.size() > 1 && loop.front() == loop.back()) loop.pop_back();
  return loop;
}

std::unique_ptr<S2LaxPolygonShape> ToShape(std::span<const Geography::Polygon> polygons) {
  std::vector<Points> loops;
  for (const Geography::Polygon& polygon : polygons) {
    for (const Geography::Line& ring : polygon) loops.push_back(ToLoop(ring));
  }
  return std::make_unique<S2LaxPolygonShape>(loops);
}

Index::Index(const Geography& geography) {
  if (!geography.points.empty())
    shapes_.Add(std::make_unique<S2PointVectorShape>(ToS2(geography.points)));
  for (const Geography::Line& line : geography.lines) {
    shapes_.Add(std::make_unique<S2LaxPolylineShape>(ToS2(line)));
  }
  if (!geography.polygons.empty()) {
    auto polygons = ToShape(geography.polygons);
    polygons_ = polygons.get();
    shapes_.Add(std::move(polygons));
  }
}

const Index& Index::Of(const Operand& operand) {
  if (!operand.index) operand.index = std::make_shared<Index>(Decode(operand.encoded));
  return *static_cast<const Index*>(operand.index.get());
}

bool Index::PolygonsContain(const S2Point& point) const {
  if (polygons_ == nullptr) return false;
  if (!IsWorthBuilding()) return s2shapeutil::ContainsBruteForce(*polygons_, point);
  return S2ContainsPointQuery<MutableS2ShapeIndex>(&shapes_).Contains(point);
}

bool Index::HasEdgeNear(const S2Point& point) const {
  S2ClosestEdgeQuery query(&shapes_);
  query.mutable_options()->set_include_interiors(false);
  query.mutable_options()->set_use_brute_force(!IsWorthBuilding());
  S2ClosestEdgeQuery::PointTarget target(point);
  return query.IsDistanceLess(&target, S1ChordAngle(kSnapRadius));
}

}  // namespace dremlin::geography

DREMLIN_MODULE_ENTRY {
  using namespace dremlin::geography;
  static const Sphere kSphere = [] {
    Sphere sphere{};
    AddConstruction(sphere);
    AddTransformations(sphere);
    AddFlattening(sphere);
    AddRelations(sphere);
    AddMeasures(sphere);
    return sphere;
  }();
  return static_cast<const Builder*>(&kSphere);
}
