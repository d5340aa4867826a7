#include "functions/geography/s2/planar.h"

#include <s2/s2edge_tessellator.h>
#include <s2/s2projections.h>

#include "base/limits.h"
#include "functions/geography/s2/overlay.h"

namespace dremlin::geography {
namespace {

const S2EdgeTessellator& Tessellator() {
  static const S2::PlateCarreeProjection kDegrees(180);
  static const S2EdgeTessellator kTessellator(&kDegrees, S2Earth::MetersToAngle(10));
  return kTessellator;
}

constexpr double kDegreesOfRounding = 1e-11;

bool IsPole(LngLat position) { return std::abs(position.lat) > 90 - kDegreesOfRounding; }
bool IsOnAntimeridian(LngLat position) { return std::abs(position.lng) > 180 - kDegreesOfRounding; }

// An end at a pole or on the antimeridian takes the longitude that suits this edge. An edge along
// the antimeridian goes on the side of the map where what lies to its left is.
Drawing::Line DrawEdge(const S2Point& from, const S2Point& to) {
  LngLat a = ToLngLat(FromS2(from));
  LngLat b = ToLngLat(FromS2(to));
  if (IsPole(a)) a.lng = b.lng;
  if (IsPole(b)) b.lng = a.lng;
  if (IsOnAntimeridian(a) && IsOnAntimeridian(b)) {
    a.lng = b.lng = std::copysign(180, b.lat - a.lat);
  } else if (IsOnAntimeridian(a)) {
    a.lng = std::copysign(180, b.lng);
  } else if (IsOnAntimeridian(b)) {
    b.lng = std::copysign(180, a.lng);
  }
  if (a.lng == b.lng) return {a, b};
  std::vector<R2Point> projected;
  Tessellator().AppendProjected(from, to, &projected);
  Drawing::Line edge = {a};
  for (size_t i = 1; i + 1 < projected.size(); ++i) {
    edge.push_back({std::remainder(projected[i].x(), 360), projected[i].y()});
  }
  edge.push_back(b);
  return edge;
}

std::optional<S2Point> AntimeridianCrossing(const Vertex& from, const Vertex& to) {
  const LngLat a = ToLngLat(from);
  const LngLat b = ToLngLat(to);
  if (IsPole(a) || IsPole(b) || IsOnAntimeridian(a) || IsOnAntimeridian(b)) return std::nullopt;
  if (std::abs(a.lng - b.lng) <= 180) return std::nullopt;
  return S2Point(ToS2(from) * std::abs(to.y) + ToS2(to) * std::abs(from.y)).Normalize();
}

// A new piece starts each time that the line leaves the map at one side.
std::vector<Drawing::Line> DrawPieces(const Geography::Line& line) {
  std::vector<Drawing::Line> pieces;
  const auto add_edge = [&](const S2Point& from, const S2Point& to) {
    const Drawing::Line edge = DrawEdge(from, to);
    if (pieces.empty() || (pieces.back().back().lng != edge[0].lng && !IsPole(edge[0]))) {
      pieces.emplace_back();
    }
    Drawing::Line& piece = pieces.back();
    const bool continues = !piece.empty() && piece.back() == edge[0];
    piece.insert(piece.end(), edge.begin() + (continues ? 1 : 0), edge.end());
  };
  for (size_t i = 1; i < line.size(); ++i) {
    const std::optional<S2Point> crossing = AntimeridianCrossing(line[i - 1], line[i]);
    if (crossing) add_edge(ToS2(line[i - 1]), *crossing);
    add_edge(crossing.value_or(ToS2(line[i - 1])), ToS2(line[i]));
  }
  return pieces;
}

// Nothing if a ring leaves the map.
std::optional<Drawing::Polygon> DrawUncut(const Geography::Polygon& polygon) {
  Drawing::Polygon rings;
  for (const Geography::Line& ring : polygon) {
    std::vector<Drawing::Line> pieces = DrawPieces(ring);
    if (pieces.size() != 1) return std::nullopt;
    Drawing::Line& drawn = rings.emplace_back(std::move(pieces[0]));
    if (drawn.front() == drawn.back()) continue;
    if (!IsPole(drawn.front())) return std::nullopt;
    drawn.push_back(drawn.front());
  }
  return rings;
}

void DrawPolygon(const Geography::Polygon& polygon, Drawing& drawing) {
  const Vertex north = ToVertex({0, 90});
  const Vertex south = ToVertex({0, -90});
  const Index index({.polygons = {polygon}});
  const auto surrounds = [&](const Vertex& pole) {
    return index.PolygonsContain(ToS2(pole)) && !index.HasEdgeNear(ToS2(pole));
  };
  if (auto uncut = DrawUncut(polygon); uncut && !surrounds(north) && !surrounds(south)) {
    return drawing.polygons.push_back(std::move(*uncut));
  }
  for (const double western_edge : {0, 180}) {
    const Geography::Line hemisphere = {north, ToVertex({western_edge, 0}), south,
                                        ToVertex({western_edge + 180, 0}), north};
    const Geography half = Overlay(S2BooleanOperation::OpType::INTERSECTION, index,
                                   Index({.polygons = {Geography::Polygon{hemisphere}}}));
    for (const Geography::Polygon& part : half.polygons) {
      auto drawn = DrawUncut(part);
      if (!drawn) throw error::Unsupported("GeoJSON for this polygon across the antimeridian");
      drawing.polygons.push_back(std::move(*drawn));
    }
  }
}

Drawing Flatten(const Geography& geography) {
  Drawing drawing = ToDrawing({.points = geography.points});
  for (const Geography::Line& line : geography.lines) drawing.Append({.lines = DrawPieces(line)});
  for (const Geography::Polygon& polygon : geography.polygons) DrawPolygon(polygon, drawing);
  return drawing;
}

// Appends all vertices of the edge but its first.
void AppendMapEdge(LngLat a, LngLat b, Geography::Line& vertices) {
  // S2 would take the shorter way round, which a map's edge does not.
  if (std::abs(a.lng - b.lng) >= 180 || std::abs(a.lat - b.lat) >= 180) {
    const LngLat middle = {std::midpoint(a.lng, b.lng), std::midpoint(a.lat, b.lat)};
    AppendMapEdge(a, middle, vertices);
    return AppendMapEdge(middle, b, vertices);
  }
  Points points;
  Tessellator().AppendUnprojected({a.lng, a.lat}, {b.lng, b.lat}, &points);
  for (size_t i = 1; i + 1 < points.size(); ++i) vertices.push_back(FromS2(points[i]));
  vertices.push_back(ToVertex(b));
  if (vertices.size() * sizeof(Vertex) > limits::kMaxRowBytes) {
    throw error::InvalidQuery("The geography has too many vertices");
  }
}

}  // namespace

Geography::Line FollowMapEdges(const Drawing::Line& line) {
  if (line.empty()) return {};
  Geography::Line vertices = {ToVertex(line[0])};
  for (size_t i = 1; i < line.size(); ++i) {
    if (std::abs(line[i].lng - line[i - 1].lng) > 360) {
      throw error::InvalidQuery("A planar edge must not span more than 360 degrees of longitude");
    }
    AppendMapEdge(line[i - 1], line[i], vertices);
  }
  return vertices;
}

void AddFlattening(Sphere& sphere) { sphere.flatten = Flatten; }

}  // namespace dremlin::geography
