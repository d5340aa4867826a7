// The kind, counts and parts of a geography.
#include "functions/geography/declare.h"

namespace dremlin::functions::spatial {
namespace {

using geography::Kind;

double X(std::string_view encoded) { return AsWritten(ToLngLat(OnlyPoint(encoded, "ST_X")).lng); }
double Y(std::string_view encoded) { return AsWritten(ToLngLat(OnlyPoint(encoded, "ST_Y")).lat); }

int64_t Dimension(std::string_view encoded) { return Decode(encoded).dimension(); }
int64_t CountShapes(std::string_view encoded) { return std::ssize(Decode(encoded)); }
bool IsCollection(std::string_view encoded) { return CountShapes(encoded) > 1; }

int64_t CountPoints(std::string_view encoded) {
  return static_cast<int64_t>(CountVertices(Decode(encoded)));
}

std::string GeometryType(std::string_view encoded) {
  return fmt::format("ST_{}", NameOf(KindOf(Decode(encoded))));
}

bool IsClosedLine(const Geography::Line& line) { return line.front() == line.back(); }

bool IsClosed(std::string_view encoded) {
  const Geography shapes = Decode(encoded);
  return !shapes.empty() && std::ranges::all_of(shapes.lines, IsClosedLine) &&
         (shapes.polygons.empty() || shapes.is_full());
}

bool IsRing(std::string_view encoded) {
  const Geography shapes = Decode(encoded);
  return KindOf(shapes) == Kind::kLineString && IsClosedLine(shapes.lines[0]) &&
         LoadSphere().is_simple_ring(shapes.lines[0]);
}

std::string StartPoint(std::string_view encoded) {
  return Encode(OnlyLine(encoded, "ST_STARTPOINT").front());
}

std::string EndPoint(std::string_view encoded) {
  return Encode(OnlyLine(encoded, "ST_ENDPOINT").back());
}

std::string PointN(std::string_view encoded, int64_t position) {
  const Geography::Line line = OnlyLine(encoded, "ST_POINTN");
  const int64_t index = position < 0 ? std::ssize(line) + position : position - 1;
  if (index < 0 || index >= std::ssize(line)) {
    throw error::InvalidQuery("ST_POINTN failed: there is no point {} in a linestring of {} points",
                              position, line.size());
  }
  return Encode(line[index]);
}

void Dump(Output out, std::string_view encoded, int64_t dimension) {
  if (dimension < -1 || dimension > 2) {
    throw error::InvalidQuery("ST_DUMP failed: the dimension must be -1, 0, 1 or 2");
  }
  const Geography shapes = Decode(encoded);
  const auto add = [&](const Geography& one) {
    if (dimension == -1 || dimension == one.dimension()) out.AppendElement().Set(Encode(one));
  };
  out.BeginArray();
  for (const auto& point : shapes.points) add({.points = {point}});
  for (const auto& line : shapes.lines) add({.lines = {line}});
  for (const auto& polygon : shapes.polygons) add({.polygons = {polygon}});
}

Geography::Polygon OnlyPolygon(std::string_view encoded, std::string_view function) {
  Geography shapes = Decode(encoded);
  if (KindOf(shapes) == Kind::kPolygon) return std::move(shapes.polygons[0]);
  throw error::InvalidQuery("Argument to {} must be single polygon geography", function);
}

std::string ExteriorRing(std::string_view encoded) {
  const Geography::Line shell = OnlyPolygon(encoded, "ST_EXTERIORRING")[0];
  return Encode(shell.empty() ? Geography() : Geography{.lines = {shell}});
}

void InteriorRings(Output out, std::string_view encoded) {
  const Geography::Polygon rings = OnlyPolygon(encoded, "ST_INTERIORRINGS");
  out.BeginArray();
  for (const Geography::Line& hole : std::span(rings).subspan(1)) {
    // BigQuery gives a hole counterclockwise, from its last distinct vertex.
    Geography::Line ring(hole.rbegin() + 1, hole.rend());
    ring.push_back(ring.front());
    out.AppendElement().Set(Encode(Geography{.lines = {ring}}));
  }
}

std::string Boundary(std::string_view encoded) {
  const Geography shapes = Decode(encoded);
  Geography boundary;
  for (const Geography::Line& line : shapes.lines) {
    if (!IsClosedLine(line)) boundary.Append({.points = {line.front(), line.back()}});
  }
  if (!shapes.is_full()) {
    for (const Geography::Polygon& rings : shapes.polygons) boundary.Append({.lines = rings});
  }
  return Encode(LoadSphere().unite(boundary, /*split_crossings=*/false));
}

}  // namespace

void DeclareAccessors(Library& library) {
  const auto unary = [&](std::string name, Type result, std::string summary) -> Function& {
    return library.Scalar(std::move(name), std::move(summary))
        .Signature(std::move(result), {kGeography});
  };
  unary("ST_X", kFloat64, "The longitude of a point.").Kernel<X>();
  unary("ST_Y", kFloat64, "The latitude of a point.").Kernel<Y>();
  unary("ST_GEOMETRYTYPE", kString, "The kind, such as ST_Point.").Kernel<GeometryType>();
  unary("ST_DIMENSION", kInt64, "The highest dimension of any shape, or -1.").Kernel<Dimension>();
  unary("ST_NUMGEOMETRIES", kInt64, "The number of shapes.").Kernel<CountShapes>();
  unary("ST_NUMPOINTS", kInt64, "The number of vertices.")
      .Kernel<CountPoints>()
      .Alias("ST_NPOINTS");
  unary("ST_ISEMPTY", kBool, "Whether there are no shapes.").Kernel<geography::IsEmpty>();
  unary("ST_ISCOLLECTION", kBool, "Whether there are several shapes.").Kernel<IsCollection>();
  unary("ST_ISCLOSED", kBool, "Whether there are shapes but no boundary.").Kernel<IsClosed>();
  unary("ST_ISRING", kBool, "Whether it is a closed line that never meets itself.")
      .Kernel<IsRing>();
  unary("ST_STARTPOINT", kGeography, "The first point of a line.").Kernel<StartPoint>();
  unary("ST_ENDPOINT", kGeography, "The last point of a line.").Kernel<EndPoint>();
  unary("ST_EXTERIORRING", kGeography, "The shell of a polygon.").Kernel<ExteriorRing>();
  unary("ST_INTERIORRINGS", Type::ArrayOf(kGeography), "The holes of a polygon.")
      .Kernel<InteriorRings>();
  unary("ST_BOUNDARY", kGeography, "The ends of lines and the rings of polygons.")
      .Kernel<Boundary>();
  library.Scalar("ST_POINTN", "A point of a line, counted from 1, or back from -1.")
      .Signature(kGeography, {kGeography, kInt64})
      .Kernel<PointN>();
  library.Scalar("ST_DUMP", "Each shape on its own, or those of one dimension.")
      .Signature(Type::ArrayOf(kGeography), {kGeography, Arg(kInt64).Default(Value::Int64(-1))})
      .Kernel<Dump>();
}

}  // namespace dremlin::functions::spatial
