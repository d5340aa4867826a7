#include "functions/geography/s2/overlay.h"

#include <s2/s2builderutil_closed_set_normalizer.h>
#include <s2/s2builderutil_lax_polygon_layer.h>
#include <s2/s2builderutil_lax_polyline_layer.h>
#include <s2/s2builderutil_s2point_vector_layer.h>
#include <s2/s2builderutil_s2polygon_layer.h>
#include <s2/s2builderutil_s2polyline_vector_layer.h>
#include <s2/s2shape_measures.h>
#include <s2/s2shapeutil_contains_brute_force.h>
#include <s2/s2winding_operation.h>

#include <numbers>

namespace dremlin::geography {
namespace {

using Layer = std::unique_ptr<S2Builder::Layer>;

// Receives the points, lines and polygons of an operation.
class Assembly {
 public:
  Assembly() { polygon_.set_s2debug_override(S2Debug::DISABLE); }

  // One for each dimension.
  s2builderutil::LayerVector Layers() {
    s2builderutil::S2PolylineVectorLayer::Options lines(S2Builder::EdgeType::UNDIRECTED);
    lines.set_polyline_type(S2Builder::Graph::PolylineType::WALK);
    lines.set_duplicate_edges(S2Builder::GraphOptions::DuplicateEdges::MERGE);
    lines.set_s2debug_override(S2Debug::DISABLE);
    s2builderutil::LayerVector layers;
    layers.push_back(std::make_unique<s2builderutil::S2PointVectorLayer>(&points_));
    layers.push_back(std::make_unique<s2builderutil::S2PolylineVectorLayer>(&lines_, lines));
    layers.push_back(std::make_unique<s2builderutil::S2PolygonLayer>(&polygon_));
    return s2builderutil::NormalizeClosedSet(std::move(layers));
  }

  Geography Finish() const {
    Geography geography = FromS2(polygon_);
    geography.points = FromS2(points_);
    for (const auto& line : lines_) geography.lines.push_back(FromS2(line->vertices_span()));
    return geography;
  }

 private:
  Points points_;
  std::vector<std::unique_ptr<S2Polyline>> lines_;
  S2Polygon polygon_;
};

void AddShape(S2Builder& builder, const S2Shape& shape) {
  builder.AddShape(shape);
  if (shape.dimension() < 2) return;
  // S2 asks this only when no edges are left.
  builder.AddIsFullPolygonPredicate(
      [&shape](const S2Builder::Graph& /*graph*/, S2Error* /*error*/) {
        return S2::GetArea(shape) > 2 * std::numbers::pi;
      });
}

Layer IndexedLayer(int dimension, MutableS2ShapeIndex& index) {
  if (dimension == 0) return std::make_unique<s2builderutil::IndexedS2PointVectorLayer>(&index);
  if (dimension == 1) return std::make_unique<s2builderutil::IndexedLaxPolylineLayer>(&index);
  using Options = s2builderutil::LaxPolygonLayer::Options;
  Options options;
  options.set_degenerate_boundaries(Options::DegenerateBoundaries::DISCARD_HOLES);
  return std::make_unique<s2builderutil::IndexedLaxPolygonLayer>(&index, options);
}

Geography::Line ToRing(const S2Loop& loop) {
  Geography::Line ring;
  if (loop.is_full()) return ring;
  for (int i = 0; i <= loop.num_vertices(); ++i) ring.push_back(FromS2(loop.oriented_vertex(i)));
  return ring;
}

Geography Fill(std::span<const Geography::Polygon> polygons, const S2Point& reference, int winding,
               S2WindingOperation::WindingRule rule) {
  return BuildPolygons([&](Layer layer, S2Error* error) {
    S2WindingOperation operation(std::move(layer), S2WindingOperation::Options(MicrometreSnap()));
    for (const Geography::Polygon& polygon : polygons) {
      for (const Geography::Line& ring : polygon) operation.AddLoop(ToLoop(ring));
    }
    operation.Build(reference, winding, rule, error);
  });
}

Geography UnitePolygons(const std::vector<Geography::Polygon>& polygons) {
  if (polygons.size() < 2) return {.polygons = polygons};
  const auto winding = std::ranges::count_if(polygons, [](const Geography::Polygon& polygon) {
    return s2shapeutil::ContainsBruteForce(*ToShape({&polygon, 1}), S2::Origin());
  });
  return Fill(polygons, S2::Origin(), static_cast<int>(winding),
              S2WindingOperation::WindingRule::POSITIVE);
}

}  // namespace

void Check(const S2Error& error) {
  if (!error.ok()) throw error::InvalidQuery("{}", error.text());
}

Geography FromS2(const S2Polygon& polygon) {
  Geography geography;
  std::vector<size_t> polygon_at_depth;
  for (int i = 0; i < polygon.num_loops(); ++i) {
    const S2Loop& loop = *polygon.loop(i);
    if (!loop.is_hole()) {
      polygon_at_depth.resize(loop.depth() / 2);
      polygon_at_depth.push_back(geography.polygons.size());
      geography.polygons.emplace_back();
    }
    geography.polygons[polygon_at_depth[loop.depth() / 2]].push_back(ToRing(loop));
  }
  return geography;
}

Geography BuildPolygons(const std::function<void(Layer, S2Error*)>& run) {
  S2Polygon polygon;
  polygon.set_s2debug_override(S2Debug::DISABLE);
  S2Error error;
  run(std::make_unique<s2builderutil::S2PolygonLayer>(&polygon), &error);
  Check(error);
  return FromS2(polygon);
}

Geography Rebuild(const Geography& geography, S2Builder::Options options) {
  options.set_idempotent(false);
  const Index index(geography);
  Assembly assembly;
  S2Builder builder(options);
  int dimension = 0;
  for (Layer& layer : assembly.Layers()) {
    builder.StartLayer(std::move(layer));
    if (dimension == 2) builder.AddIsFullPolygonPredicate(S2Builder::IsFullPolygon(false));
    for (const S2Shape* shape : index.shapes()) {
      if (shape->dimension() == dimension) AddShape(builder, *shape);
    }
    ++dimension;
  }
  S2Error error;
  builder.Build(&error);
  Check(error);
  return assembly.Finish();
}

SnappedPair::SnappedPair(const Index& a, const Index& b) {
  S2Builder::Options options(MicrometreSnap());
  options.set_split_crossing_edges(true);
  options.set_idempotent(false);
  S2Builder builder(options);
  for (const auto& [from, to] : {std::pair(&a, &first), std::pair(&b, &second)}) {
    for (const S2Shape* shape : from->shapes()) {
      builder.StartLayer(IndexedLayer(shape->dimension(), *to));
      AddShape(builder, *shape);
    }
  }
  S2Error error;
  builder.Build(&error);
  Check(error);
}

S2BooleanOperation::Options ClosedSets() {
  S2BooleanOperation::Options options(MicrometreSnap());
  options.set_polygon_model(S2BooleanOperation::PolygonModel::CLOSED);
  options.set_polyline_model(S2BooleanOperation::PolylineModel::CLOSED);
  return options;
}

S2BooleanOperation::Options OpenSets() {
  S2BooleanOperation::Options options;
  options.set_polygon_model(S2BooleanOperation::PolygonModel::OPEN);
  options.set_polyline_model(S2BooleanOperation::PolylineModel::OPEN);
  options.set_polyline_loops_have_boundaries(false);
  return options;
}

Geography Overlay(S2BooleanOperation::OpType operation, const Index& a, const Index& b) {
  const SnappedPair pair(a, b);
  Assembly assembly;
  S2Error error;
  S2BooleanOperation(operation, assembly.Layers(), ClosedSets())
      .Build(pair.first, pair.second, &error);
  Check(error);
  return assembly.Finish();
}

Geography Unite(const Geography& shapes, bool split_crossings) {
  Geography polygons = UnitePolygons(shapes.polygons);
  if (shapes.points.empty() && shapes.lines.empty()) return polygons;
  S2Builder::Options options(MicrometreSnap());
  options.set_split_crossing_edges(split_crossings);
  Geography others = Rebuild({shapes.points, shapes.lines}, options);
  if (polygons.empty()) return others;
  return Overlay(S2BooleanOperation::OpType::UNION, Index(polygons), Index(others));
}

Geography EvenOddFill(const Geography::Polygon& rings, const S2Point& outside, bool inverted) {
  return Fill({&rings, 1}, outside, inverted ? 1 : 0, S2WindingOperation::WindingRule::ODD);
}

}  // namespace dremlin::geography
