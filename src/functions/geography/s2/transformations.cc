// New shapes from old ones.
#include <s2/s2buffer_operation.h>
#include <s2/s2convex_hull_query.h>
#include <s2/s2shape_measures.h>

#include <numbers>

#include "functions/geography/s2/overlay.h"

namespace dremlin::geography {
namespace {

S2BufferOperation::Options ToS2(const BufferOptions& options) {
  using Options = S2BufferOperation::Options;
  Options converted(S2Earth::MetersToAngle(options.radius));
  if (options.quarter_circle_segments) {
    converted.set_circle_segments(
        std::clamp(4 * *options.quarter_circle_segments, 2.0, Options::kMaxCircleSegments));
  } else {
    converted.set_error_fraction(
        std::clamp(*options.tolerance / std::abs(options.radius), Options::kMinErrorFraction, 1.0));
  }
  if (options.flat_ends) converted.set_end_cap_style(S2BufferOperation::EndCapStyle::FLAT);
  if (options.side != LineSide::kBoth) {
    using enum S2BufferOperation::PolylineSide;
    converted.set_polyline_side(options.side == LineSide::kLeft ? LEFT : RIGHT);
  }
  converted.set_snap_function(MicrometreSnap());
  return converted;
}

Geography Buffer(const Geography& geography, const BufferOptions& options) {
  return BuildPolygons([&](std::unique_ptr<S2Builder::Layer> layer, S2Error* error) {
    S2BufferOperation operation(std::move(layer), ToS2(options));
    operation.AddShapeIndex(Index(geography).shapes());
    operation.Build(error);
  });
}

Geography Simplify(const Geography& geography, double tolerance) {
  const S1Angle radius = std::max(S2Earth::MetersToAngle(tolerance), kSnapRadius);
  if (radius > S2Builder::SnapFunction::kMaxSnapRadius()) {
    throw error::InvalidQuery("ST_SIMPLIFY failed: the tolerance must be at most {:.0f} meters",
                              S2Earth::ToMeters(S2Builder::SnapFunction::kMaxSnapRadius()));
  }
  S2Builder::Options options((s2builderutil::IdentitySnapFunction(radius)));
  options.set_simplify_edge_chains(true);
  return Rebuild(geography, options);
}

Geography SnapToGrid(const Geography& geography, int decimal_places) {
  return Rebuild(geography,
                 S2Builder::Options(s2builderutil::IntLatLngSnapFunction(decimal_places)));
}

Geography ConvexHull(const Geography& geography) {
  if (KindOf(geography) == Kind::kPoint) return geography;
  const Index index(geography);
  if (index.polygons() != nullptr && S2::GetArea(*index.polygons()) > 2 * std::numbers::pi) {
    return {.polygons = {Geography::Polygon(1)}};
  }
  S2ConvexHullQuery query;
  for (const S2Shape* shape : index.shapes()) {
    for (int i = 0; i < shape->num_edges(); ++i) {
      query.AddPoint(shape->edge(i).v0);
      query.AddPoint(shape->edge(i).v1);
    }
  }
  return Rebuild(FromS2(S2Polygon(query.GetConvexHull(), S2Debug::DISABLE)),
                 S2Builder::Options(MicrometreSnap()));
}

template <S2BooleanOperation::OpType kOperation>
Geography OverlayOperands(const Operand& a, const Operand& b) {
  return Overlay(kOperation, Index::Of(a), Index::Of(b));
}

}  // namespace

void AddTransformations(Sphere& sphere) {
  sphere.intersection = OverlayOperands<S2BooleanOperation::OpType::INTERSECTION>;
  sphere.difference = OverlayOperands<S2BooleanOperation::OpType::DIFFERENCE>;
  sphere.buffer = Buffer;
  sphere.simplify = Simplify;
  sphere.snap_to_grid = SnapToGrid;
  sphere.convex_hull = ConvexHull;
}

}  // namespace dremlin::geography
