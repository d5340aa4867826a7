// Geographies that are made from other geographies.
#include <cmath>

#include "base/ascii.h"
#include "functions/geography/declare.h"

namespace dremlin::functions::spatial {
namespace {

using Values = std::vector<std::string_view>;

// Nothing if an element is NULL.
std::optional<Values> Elements(Cell array) {
  Values values;
  for (size_t i = 0; i < array.size(); ++i) {
    if (array[i].is_null()) return std::nullopt;
    values.push_back(array[i].As<std::string_view>());
  }
  return values;
}

std::string LineThrough(const Values& values) {
  Geography::Line line;
  for (const std::string_view value : values) {
    const Geography shapes = Decode(value);
    if (shapes.size() != 1 || !shapes.polygons.empty()) {
      throw error::InvalidQuery("ST_MAKELINE failed: each input must be one point or linestring");
    }
    const Geography::Line& part = shapes.lines.empty() ? shapes.points : shapes.lines[0];
    line.insert(line.end(), part.begin(), part.end());
  }
  if (line.empty()) return Encode(Geography());
  return Encode(LoadSphere().unite({.lines = {line}}, /*split_crossings=*/false));
}

std::string LineOfTwo(std::string_view a, std::string_view b) { return LineThrough({a, b}); }

std::optional<std::string> LineOfArray(Cell array) {
  const std::optional<Values> values = Elements(array);
  return values ? std::optional(LineThrough(*values)) : std::nullopt;
}

std::string PolygonWithin(const Values& values, bool oriented) {
  const char* function = oriented ? "ST_MAKEPOLYGONORIENTED" : "ST_MAKEPOLYGON";
  Geography::Polygon rings;
  for (const std::string_view value : values) {
    rings.push_back(geography::IsEmpty(value) ? Geography::Line() : OnlyLine(value, function));
  }
  return Encode(LoadSphere().polygon_of(rings, oriented));
}

std::string PolygonOfShell(std::string_view shell) {
  return PolygonWithin({shell}, /*oriented=*/false);
}

std::optional<std::string> PolygonWithHoles(std::string_view shell, Cell holes) {
  std::optional<Values> rings = Elements(holes);
  if (!rings) return std::nullopt;
  rings->insert(rings->begin(), shell);
  return PolygonWithin(*rings, /*oriented=*/false);
}

std::optional<std::string> OrientedPolygon(Cell array) {
  const std::optional<Values> rings = Elements(array);
  return rings ? std::optional(PolygonWithin(*rings, /*oriented=*/true)) : std::nullopt;
}

std::string UnionOfTwo(std::string_view a, std::string_view b) {
  Geography shapes = Decode(a);
  shapes.Append(Decode(b));
  return Encode(LoadSphere().unite(shapes, /*split_crossings=*/true));
}

std::string UnionOfArray(Cell array) {
  Geography shapes;
  for (size_t i = 0; i < array.size(); ++i) {
    if (!array[i].is_null()) shapes.Append(Decode(array[i].As<std::string_view>()));
  }
  return Encode(LoadSphere().unite(shapes, /*split_crossings=*/true));
}

std::string Intersection(const Operand& a, const Operand& b) {
  return Encode(LoadSphere().intersection(a, b));
}

std::string Difference(const Operand& a, const Operand& b) {
  return Encode(LoadSphere().difference(a, b));
}

std::optional<std::string> ClosestPoint(const Operand& on, const Operand& to, bool use_spheroid) {
  RequireSphere(use_spheroid);
  if (on.empty() || to.empty()) return std::nullopt;
  return Encode(LoadSphere().closest_point(on, to));
}

std::optional<std::string> ConvexHull(std::string_view encoded) {
  if (geography::IsEmpty(encoded)) return std::nullopt;
  return Encode(LoadSphere().convex_hull(Decode(encoded)));
}

std::string Simplify(std::string_view encoded, double tolerance) {
  if (!(tolerance >= 0)) {
    throw error::InvalidQuery("ST_SIMPLIFY failed: the tolerance must not be negative");
  }
  if (tolerance == 0) return std::string(encoded);
  return Encode(LoadSphere().simplify(Decode(encoded), tolerance));
}

std::string SnapToGrid(std::string_view encoded, double grid_size) {
  if (!(grid_size > 0) || std::isinf(grid_size)) {
    throw error::InvalidQuery("ST_SNAPTOGRID failed: the grid size must be positive and finite");
  }
  const double decimal_places = std::clamp(std::round(-std::log10(grid_size)), 0.0, 10.0);
  return Encode(LoadSphere().snap_to_grid(Decode(encoded), static_cast<int>(decimal_places)));
}

// The position of the word among the choices.
size_t Choice(std::string_view name, std::string_view word,
              std::initializer_list<std::string_view> choices) {
  const auto* found = std::ranges::find(choices, ToUpper(word));
  if (found != choices.end()) return found - choices.begin();
  throw error::InvalidQuery("{} must be one of {}, but is '{}'", name, fmt::join(choices, ", "),
                            word);
}

template <bool kByTolerance>
std::string Buffer(std::string_view encoded, double radius, double fineness, bool use_spheroid,
                   std::string_view end_cap, std::string_view side) {
  RequireSphere(use_spheroid);
  if (!std::isfinite(radius)) throw error::InvalidQuery("The buffer radius must be finite");
  if (!(fineness > 0)) {
    throw error::InvalidQuery("{} must be positive",
                              kByTolerance ? "tolerance_meters" : "num_seg_quarter_circle");
  }
  geography::BufferOptions options{
      .radius = radius,
      .flat_ends = Choice("endcap", end_cap, {"ROUND", "FLAT"}) == 1,
      .side = static_cast<geography::LineSide>(Choice("side", side, {"BOTH", "LEFT", "RIGHT"}))};
  (kByTolerance ? options.tolerance : options.quarter_circle_segments) = fineness;
  return Encode(LoadSphere().buffer(Decode(encoded), options));
}

std::string PartOfLine(std::string_view function, std::string_view encoded, double start,
                       double end) {
  if (!(start >= 0 && start <= end && end <= 1)) {
    throw error::InvalidQuery("{} failed: fractions must be between 0 and 1, and in order",
                              function);
  }
  if (geography::IsEmpty(encoded)) return std::string(encoded);
  const Geography::Line part = LoadSphere().part_of_line(OnlyLine(encoded, function), start, end);
  return part.size() == 1 ? Encode(part[0]) : Encode(Geography{.lines = {part}});
}

std::string Substring(std::string_view encoded, double start, double end) {
  return PartOfLine("ST_LINESUBSTRING", encoded, start, end);
}

std::string Interpolate(std::string_view encoded, double fraction) {
  return PartOfLine("ST_LINEINTERPOLATEPOINT", encoded, fraction, fraction);
}

void DeclareConstructors(Library& library) {
  const Type array = Type::ArrayOf(kGeography);
  library.Scalar("ST_MAKELINE", "The line through points and lines, in order.")
      .Signature(kGeography, {kGeography, kGeography})
      .Kernel<LineOfTwo>()
      .Signature(kGeography, {array})
      .Kernel<LineOfArray>();
  library.Scalar("ST_MAKEPOLYGON", "The polygon on the smaller side of a ring, less any holes.")
      .Signature(kGeography, {kGeography})
      .Kernel<PolygonOfShell>()
      .Signature(kGeography, {kGeography, array})
      .Kernel<PolygonWithHoles>();
  library.Scalar("ST_MAKEPOLYGONORIENTED", "The polygon that lies to the left of each ring.")
      .Signature(kGeography, {array})
      .Kernel<OrientedPolygon>();
}

void DeclareSetOperations(Library& library) {
  library.Scalar("ST_UNION", "All points that are in any of the geographies.")
      .Signature(kGeography, {kGeography, kGeography})
      .Kernel<UnionOfTwo>()
      .Signature(kGeography, {Type::ArrayOf(kGeography)})
      .Kernel<UnionOfArray>();
  library.Scalar("ST_INTERSECTION", "The points that are in both.")
      .Signature(kGeography, {kGeography, kGeography})
      .Kernel<Intersection>();
  library.Scalar("ST_DIFFERENCE", "The points of the first that are not in the second.")
      .Signature(kGeography, {kGeography, kGeography})
      .Kernel<Difference>();
}

std::vector<Parameter> BufferParameters(Parameter fineness) {
  return {kGeography,
          kFloat64,
          std::move(fineness),
          UseSpheroid(),
          Option("endcap", Value::String("ROUND")),
          Option("side", Value::String("BOTH"))};
}

}  // namespace

void DeclareTransformations(Library& library) {
  DeclareConstructors(library);
  DeclareSetOperations(library);
  library.Scalar("ST_BUFFER", "All within a radius in metres, with arcs of so many segments.")
      .Signature(kGeography, BufferParameters(Option("num_seg_quarter_circle", Value::Float64(8))))
      .Kernel<Buffer<false>>();
  library.Scalar("ST_BUFFERWITHTOLERANCE", "All within a radius, to a tolerance in metres.")
      .Signature(kGeography, BufferParameters(Arg(kFloat64).Named("tolerance_meters")))
      .Kernel<Buffer<true>>();
  library.Scalar("ST_CLOSESTPOINT", "The point of the first that is closest to the second.")
      .Signature(kGeography, {kGeography, kGeography, UseSpheroid()})
      .Kernel<ClosestPoint>();
  library.Scalar("ST_CONVEXHULL", "The smallest convex geography that covers it.")
      .Signature(kGeography, {kGeography})
      .Kernel<ConvexHull>();
  library.Scalar("ST_SIMPLIFY", "The geography with fewer vertices, to a tolerance in metres.")
      .Signature(kGeography, {kGeography, kFloat64})
      .Kernel<Simplify>();
  library.Scalar("ST_SNAPTOGRID", "The geography with vertices rounded to a power of ten degrees.")
      .Signature(kGeography, {kGeography, kFloat64})
      .Kernel<SnapToGrid>();
  library.Scalar("ST_LINEINTERPOLATEPOINT", "The point at a fraction of a line's length.")
      .Signature(kGeography, {kGeography, kFloat64})
      .Kernel<Interpolate>();
  library.Scalar("ST_LINESUBSTRING", "The part of a line between two fractions of its length.")
      .Signature(kGeography, {kGeography, kFloat64, kFloat64})
      .Kernel<Substring>();
}

}  // namespace dremlin::functions::spatial
