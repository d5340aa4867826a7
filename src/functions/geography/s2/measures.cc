// Sizes, bounds, cells and places along a line.
#include <s2/s2latlng_rect_bounder.h>
#include <s2/s2loop.h>
#include <s2/s2polyline.h>
#include <s2/s2polyline_measures.h>
#include <s2/s2region_coverer.h>
#include <s2/s2shape_index_buffered_region.h>
#include <s2/s2shape_index_region.h>
#include <s2/s2shape_measures.h>

#include "base/limits.h"
#include "functions/geography/s2/index.h"

namespace dremlin::geography {
namespace {

double Area(const Operand& operand) {
  const S2Shape* polygons = Index::Of(operand).polygons();
  return polygons == nullptr ? 0 : S2Earth::SteradiansToSquareMeters(S2::GetArea(*polygons));
}

double Length(const Geography::Line& line) { return S2Earth::ToMeters(S2::GetLength(ToS2(line))); }

Vertex WeightedCentroid(const Operand& operand) {
  if (operand.point) return *operand.point;
  const Index& index = Index::Of(operand);
  const int highest = index.shapes().shape(index.shapes().num_shape_ids() - 1)->dimension();
  S2Point sum;
  for (const S2Shape* shape : index.shapes()) {
    if (shape->dimension() == highest) sum += S2::GetCentroid(*shape);
  }
  return FromS2(sum);
}

S2LatLngRect ToRect(const Box& box) {
  const auto radians = [](double degrees) { return S1Angle::Degrees(degrees).radians(); };
  return {R1Interval(radians(box.south), radians(box.north)),
          S1Interval(radians(box.west), radians(box.east))};
}

Box ToBox(const S2LatLngRect& rect) {
  return {rect.lng_lo().degrees(), rect.lat_lo().degrees(), rect.lng_hi().degrees(),
          rect.lat_hi().degrees()};
}

S2LatLngRect BoundOf(const S2Shape::Edge& edge) {
  const S2LatLngRect ends = S2LatLngRect::FromPointPair(S2LatLng(edge.v0), S2LatLng(edge.v1));
  S2LatLngRectBounder bounder;
  bounder.AddPoint(edge.v0);
  bounder.AddPoint(edge.v1);
  // S2 pads a bound for rounding, which would show. Only a real bulge toward a pole counts.
  S2LatLngRect bound = bounder.GetBound();
  constexpr double kPadding = 1e-14;
  if (bound.lat().lo() > ends.lat().lo() - kPadding) bound.mutable_lat()->set_lo(ends.lat().lo());
  if (bound.lat().hi() < ends.lat().hi() + kPadding) bound.mutable_lat()->set_hi(ends.lat().hi());
  return edge.v0 == edge.v1 ? ends : bound;
}

Box Bounds(const Operand& operand) {
  if (operand.point) return ToBox(S2LatLngRect::FromPoint(S2LatLng(ToS2(*operand.point))));
  const Index& index = Index::Of(operand);
  S2LatLngRect bound = S2LatLngRect::Empty();
  for (const S2Shape* shape : index.shapes()) {
    for (int i = 0; i < shape->num_edges(); ++i) bound = bound.Union(BoundOf(shape->edge(i)));
  }
  for (const S2Point& pole : {S2Point(0, 0, 1), S2Point(0, 0, -1)}) {
    if (!index.PolygonsContain(pole)) continue;
    bound.AddPoint(pole);
    *bound.mutable_lng() = S1Interval::Full();
  }
  return ToBox(bound);
}

// The sides are picked rather than computed, so that none is rounded.
Box UniteBoxes(const Box& a, const Box& b) {
  const S1Interval of_a = ToRect(a).lng();
  const S1Interval both = of_a.Union(ToRect(b).lng());
  return {both.is_full()           ? -180
          : both.lo() == of_a.lo() ? a.west
                                   : b.west,
          std::min(a.south, b.south),
          both.is_full()           ? 180
          : both.hi() == of_a.hi() ? a.east
                                   : b.east,
          std::max(a.north, b.north)};
}

bool Meets(const S2LatLngRect& rect, const S2Shape::Edge& edge) {
  const auto& [a, b] = edge;
  if (rect.Contains(a) || rect.Contains(b)) return true;
  return a != b && (S2LatLngRect::IntersectsLngEdge(a, b, rect.lat(), rect.lng().lo()) ||
                    S2LatLngRect::IntersectsLngEdge(a, b, rect.lat(), rect.lng().hi()) ||
                    S2LatLngRect::IntersectsLatEdge(a, b, rect.lat().lo(), rect.lng()) ||
                    S2LatLngRect::IntersectsLatEdge(a, b, rect.lat().hi(), rect.lng()));
}

bool IntersectsBox(const Operand& operand, const Box& box) {
  if (box.south > box.north) return false;
  const S2LatLngRect rect = ToRect(box).Expanded(S2LatLng(kSnapRadius, kSnapRadius));
  if (operand.point) return rect.Contains(ToS2(*operand.point));
  const Index& index = Index::Of(operand);
  for (const S2Shape* shape : index.shapes()) {
    for (int i = 0; i < shape->num_edges(); ++i) {
      if (Meets(rect, shape->edge(i))) return true;
    }
  }
  return index.PolygonsContain(rect.GetCenter().ToPoint());
}

// Counts the cells of a level that the region needs below one cell, and throws past the limit.
void CountCells(const S2Region& region, S2CellId cell, int level, size_t& count) {
  const S2Cell shape(cell);
  if (!region.MayIntersect(shape)) return;
  if (cell.level() < level && !region.Contains(shape)) {
    for (int child = 0; child < 4; ++child) CountCells(region, cell.child(child), level, count);
    return;
  }
  count += size_t{1} << 2 * (level - cell.level());
  if (count > limits::kMaxGeneratedElements) {
    throw error::InvalidQuery("S2_COVERINGCELLIDS failed: min_level {} needs more than {} cells",
                              level, limits::kMaxGeneratedElements);
  }
}

std::vector<int64_t> CoverRegion(const S2Region& region, const CoveringOptions& options) {
  size_t count = 0;
  for (int face = 0; face < S2CellId::kNumFaces; ++face) {
    CountCells(region, S2CellId::FromFace(face), options.min_level, count);
  }
  S2RegionCoverer coverer;
  coverer.mutable_options()->set_min_level(options.min_level);
  coverer.mutable_options()->set_max_level(options.max_level);
  coverer.mutable_options()->set_max_cells(options.max_cells);
  std::vector<S2CellId> cells;
  coverer.GetCovering(region, &cells);
  std::vector<int64_t> ids;
  for (const S2CellId cell : cells) ids.push_back(static_cast<int64_t>(cell.id()));
  return ids;
}

int64_t CellId(const Vertex& point, int level) {
  return static_cast<int64_t>(S2CellId(ToS2(point)).parent(level).id());
}

std::vector<int64_t> Covering(const Operand& operand, const CoveringOptions& options) {
  if (operand.point && options.buffer == 0) return {CellId(*operand.point, options.max_level)};
  const MutableS2ShapeIndex* index = ShapesOf(operand);
  if (options.buffer == 0) return CoverRegion(MakeS2ShapeIndexRegion(index), options);
  return CoverRegion(S2ShapeIndexBufferedRegion(index, S2Earth::MetersToChordAngle(options.buffer)),
                     options);
}

bool IsSimpleRing(const Geography::Line& ring) {
  const Points loop = ToLoop(ring);
  return loop.size() >= 3 && S2Loop(loop, S2Debug::DISABLE).IsValid();
}

double LocateOnLine(const Geography::Line& vertices, const Vertex& point) {
  const S2Polyline line(ToS2(vertices), S2Debug::DISABLE);
  int next_vertex = 0;
  const S2Point closest = line.Project(ToS2(point), &next_vertex);
  return line.UnInterpolate(closest, next_vertex);
}

Geography::Line PartOfLine(const Geography::Line& vertices, double start, double end) {
  const S2Polyline line(ToS2(vertices), S2Debug::DISABLE);
  const auto place_at = [&](double fraction, int& next_vertex) {
    next_vertex = line.num_vertices();
    return fraction == 1 ? vertices.back() : FromS2(line.GetSuffix(fraction, &next_vertex));
  };
  int first = 0;
  int past_last = 0;
  Geography::Line part = {place_at(start, first)};
  const Vertex last = place_at(end, past_last);
  part.insert(part.end(), vertices.begin() + first, vertices.begin() + past_last);
  if (part.back() != last) part.push_back(last);
  return part;
}

}  // namespace

void AddMeasures(Sphere& sphere) {
  sphere.area = Area;
  sphere.length = Length;
  sphere.weighted_centroid = WeightedCentroid;
  sphere.bounds = Bounds;
  sphere.unite_boxes = UniteBoxes;
  sphere.intersects_box = IntersectsBox;
  sphere.covering = Covering;
  sphere.cell_id = CellId;
  sphere.is_simple_ring = IsSimpleRing;
  sphere.locate_on_line = LocateOnLine;
  sphere.part_of_line = PartOfLine;
}

}  // namespace dremlin::geography
