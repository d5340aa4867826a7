// The points, lines and polygons of a GEOGRAPHY, and the encoding in which they are stored.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"

namespace dremlin::geography {

// In degrees.
struct LngLat {
  double lng = 0;
  double lat = 0;
  auto operator<=>(const LngLat&) const = default;
};

// A unit vector from the centre of the Earth.
struct Vertex {
  double x = 0;
  double y = 0;
  double z = 0;
  auto operator<=>(const Vertex&) const = default;
};

Vertex ToVertex(LngLat position);
LngLat ToLngLat(const Vertex& vertex);

template <typename Point>
struct Shapes {
  using Line = std::vector<Point>;
  // A shell and then its holes, each ending in its first point. The whole globe is one empty ring.
  using Polygon = std::vector<Line>;

  std::vector<Point> points;
  std::vector<Line> lines;
  std::vector<Polygon> polygons;

  size_t size() const { return points.size() + lines.size() + polygons.size(); }
  bool empty() const { return size() == 0; }
  bool is_full() const { return !polygons.empty() && polygons[0][0].empty(); }
  // The highest, or -1 if there is nothing.
  int dimension() const { return !polygons.empty() ? 2 : !lines.empty() ? 1 : empty() ? -1 : 0; }
  bool operator==(const Shapes&) const = default;

  void Append(const Shapes& more) {
    points.insert(points.end(), more.points.begin(), more.points.end());
    lines.insert(lines.end(), more.lines.begin(), more.lines.end());
    polygons.insert(polygons.end(), more.polygons.begin(), more.polygons.end());
  }
};

// Shapes as a text gives them, which may overlap or be invalid.
using Drawing = Shapes<LngLat>;
// A valid value: edges are geodesics, no shapes overlap, and a ring has the interior to its left.
using Geography = Shapes<Vertex>;

// Converts each list of points, whether it is the loose points, a line or a ring.
template <typename To, typename From, typename Convert>
Shapes<To> ConvertLists(const Shapes<From>& from, Convert convert) {
  Shapes<To> to{.points = convert(from.points)};
  for (const auto& line : from.lines) to.lines.push_back(convert(line));
  for (const auto& polygon : from.polygons) {
    auto& rings = to.polygons.emplace_back();
    for (const auto& ring : polygon) rings.push_back(convert(ring));
  }
  return to;
}

Drawing ToDrawing(const Geography& geography);
size_t CountVertices(const Geography& geography);

std::string Encode(const Geography& geography);
std::string Encode(const Vertex& point);
Geography Decode(std::string_view encoded);
bool IsEmpty(std::string_view encoded);
// Nothing unless the value is one point. It allocates no memory.
std::optional<Vertex> DecodePoint(std::string_view encoded);

// The kinds of the OGC's formats, numbered as in WKB.
enum class Kind : uint8_t {
  kPoint = 1,
  kLineString,
  kPolygon,
  kMultiPoint,
  kMultiLineString,
  kMultiPolygon,
  kGeometryCollection,
};
// "Point", "MultiLineString" and so on.
std::string_view NameOf(Kind kind);
std::optional<Kind> KindWithName(std::string_view name_in_any_case);

template <typename Point>
Kind KindOf(const Shapes<Point>& shapes) {
  const size_t size = shapes.size();
  if (size == 0) return Kind::kGeometryCollection;
  if (size == shapes.points.size()) return size == 1 ? Kind::kPoint : Kind::kMultiPoint;
  if (size == shapes.lines.size()) return size == 1 ? Kind::kLineString : Kind::kMultiLineString;
  if (size == shapes.polygons.size()) return size == 1 ? Kind::kPolygon : Kind::kMultiPolygon;
  return Kind::kGeometryCollection;
}

// The members of a collection as it is written: one for each dimension that it has.
std::vector<Drawing> SplitByDimension(const Drawing& drawing);

}  // namespace dremlin::geography
