// How two values lie to each other. A single point takes a short cut wherever it can.
#include <s2/s2closest_edge_query.h>
#include <s2/s2edge_distances.h>
#include <s2/s2furthest_edge_query.h>
#include <s2/s2hausdorff_distance_query.h>

#include "functions/geography/s2/overlay.h"

namespace dremlin::geography {
namespace {

// Calls `ask` with a query of one operand and the other as its target, in either order.
template <typename Ask>
auto AskClosest(const Operand& a, const Operand& b, Ask ask) {
  S2ClosestEdgeQuery query(ShapesOf(a.point ? b : a));
  if (a.point || b.point) {
    S2ClosestEdgeQuery::PointTarget target(ToS2(a.point ? *a.point : *b.point));
    return ask(query, &target);
  }
  S2ClosestEdgeQuery::ShapeIndexTarget target(ShapesOf(b));
  return ask(query, &target);
}

double Distance(const Operand& a, const Operand& b) {
  if (a.point && b.point) return S2Earth::ToMeters(S1ChordAngle(ToS2(*a.point), ToS2(*b.point)));
  const S1ChordAngle distance =
      AskClosest(a, b, [](auto& query, auto* target) { return query.GetDistance(target); });
  return distance < S1ChordAngle(kSnapRadius) ? 0 : S2Earth::ToMeters(distance);
}

bool IsWithinDistance(const Operand& a, const Operand& b, double meters) {
  if (!(meters >= 0)) return false;
  meters += S2Earth::ToMeters(kSnapRadius);
  if (a.point && b.point) return Distance(a, b) <= meters;
  return AskClosest(a, b, [&](auto& query, auto* target) {
    return query.IsDistanceLessOrEqual(target, S2Earth::MetersToChordAngle(meters));
  });
}

bool Intersects(const Operand& a, const Operand& b) {
  if (a.point.has_value() == b.point.has_value()) return IsWithinDistance(a, b, 0);
  const Index& index = Index::Of(a.point ? b : a);
  const S2Point point = ToS2(a.point ? *a.point : *b.point);
  return index.PolygonsContain(point) || index.HasEdgeNear(point);
}

bool Covers(const Operand& a, const Operand& b) {
  if (!Intersects(a, b)) return false;
  if (b.point) return true;
  const SnappedPair pair(Index::Of(a), Index::Of(b));
  return S2BooleanOperation::Contains(pair.first, pair.second, ClosedSets());
}

bool InteriorsIntersect(const Operand& a, const Operand& b) {
  if (a.point && b.point) return Intersects(a, b);
  if (a.point) return InteriorsIntersect(b, a);
  const Index& index = Index::Of(a);
  if (b.point && index.has_only_polygons()) {
    return index.PolygonsContain(ToS2(*b.point)) && !index.HasEdgeNear(ToS2(*b.point));
  }
  if (!Intersects(a, b)) return false;
  const SnappedPair pair(index, Index::Of(b));
  return S2BooleanOperation::Intersects(pair.first, pair.second, OpenSets());
}

double MaxDistance(const Operand& a, const Operand& b) {
  S2FurthestEdgeQuery::ShapeIndexTarget target(ShapesOf(b));
  return S2Earth::ToMeters(S2FurthestEdgeQuery(ShapesOf(a)).GetDistance(&target));
}

double DirectedHausdorffDistance(const Operand& a, const Operand& b) {
  const S1ChordAngle distance =
      S2HausdorffDistanceQuery().GetDirectedDistance(ShapesOf(a), ShapesOf(b));
  return S2Earth::ToMeters(std::min(distance, S1ChordAngle::Straight()));
}

std::optional<Vertex> CommonVertex(const Operand& a, const Operand& b) {
  const Geography common =
      Overlay(S2BooleanOperation::OpType::INTERSECTION, Index::Of(a), Index::Of(b));
  if (common.empty()) return std::nullopt;
  if (common.is_full()) return ToVertex({});
  if (!common.points.empty()) return common.points[0];
  return common.lines.empty() ? common.polygons[0][0][0] : common.lines[0][0];
}

S2Shape::Edge ClosestEdge(const Index& index, S2MinDistanceTarget& target) {
  S2ClosestEdgeQuery query(&index.shapes());
  query.mutable_options()->set_include_interiors(false);
  return query.GetEdge(query.FindClosestEdge(&target));
}

Vertex ClosestPoint(const Operand& on, const Operand& to) {
  if (on.point) return *on.point;
  if (Intersects(on, to)) {
    if (const auto common = to.point ? to.point : CommonVertex(on, to)) return *common;
  }
  S2ClosestEdgeQuery::ShapeIndexTarget whole(ShapesOf(to));
  const S2Shape::Edge near = ClosestEdge(Index::Of(on), whole);
  S2ClosestEdgeQuery::EdgeTarget edge(near.v0, near.v1);
  const S2Shape::Edge far = ClosestEdge(Index::Of(to), edge);
  return FromS2(S2::GetEdgePairClosestPoints(near.v0, near.v1, far.v0, far.v1).first);
}

// Finds the values that lie within a distance of one of them.
class Neighbourhoods {
 public:
  Neighbourhoods(std::span<const std::string_view> values, double meters) : values_(values) {
    for (size_t i = 0; i < values.size(); ++i) {
      for (auto& shape : Index(Decode(values[i])).Release()) {
        all_.Add(std::move(shape));
        value_of_shape_.push_back(i);
      }
    }
    query_.Init(&all_);
    query_.mutable_options()->set_inclusive_max_distance(S2Earth::MetersToAngle(meters) +
                                                         kSnapRadius);
  }

  // The value itself is among them, unless it is empty.
  std::vector<size_t> Around(size_t value) {
    const Operand operand = Operand::Prepare(values_[value]);
    if (operand.point) return Near(S2ClosestEdgeQuery::PointTarget(ToS2(*operand.point)));
    return Near(S2ClosestEdgeQuery::ShapeIndexTarget(ShapesOf(operand)));
  }

 private:
  std::vector<size_t> Near(S2MinDistanceTarget&& target) {
    std::vector<size_t> near;
    for (const auto& edge : query_.FindClosestEdges(&target)) {
      near.push_back(value_of_shape_[edge.shape_id()]);
    }
    std::ranges::sort(near);
    near.erase(std::unique(near.begin(), near.end()), near.end());
    return near;
  }

  std::span<const std::string_view> values_;
  MutableS2ShapeIndex all_;
  std::vector<size_t> value_of_shape_;
  S2ClosestEdgeQuery query_;
};

std::vector<std::optional<int64_t>> Cluster(std::span<const std::string_view> values,
                                            double epsilon, size_t minimum_size) {
  Neighbourhoods neighbourhoods(values, epsilon);
  std::vector<std::optional<int64_t>> clusters(values.size());
  int64_t next_cluster = 0;
  for (size_t seed = 0; seed < values.size(); ++seed) {
    if (clusters[seed]) continue;
    for (std::vector<size_t> pending = {seed}; !pending.empty();) {
      const std::vector<size_t> near = neighbourhoods.Around(pending.back());
      pending.pop_back();
      if (near.size() < minimum_size) continue;
      for (const size_t value : near) {
        if (clusters[value]) continue;
        clusters[value] = next_cluster;
        if (value != seed) pending.push_back(value);
      }
    }
    if (clusters[seed]) ++next_cluster;
  }
  return clusters;
}

}  // namespace

void AddRelations(Sphere& sphere) {
  sphere.intersects = Intersects;
  sphere.covers = Covers;
  sphere.interiors_intersect = InteriorsIntersect;
  sphere.is_within_distance = IsWithinDistance;
  sphere.distance = Distance;
  sphere.max_distance = MaxDistance;
  sphere.directed_hausdorff_distance = DirectedHausdorffDistance;
  sphere.closest_point = ClosestPoint;
  sphere.cluster = Cluster;
}

}  // namespace dremlin::geography
