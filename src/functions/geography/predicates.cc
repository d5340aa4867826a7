// Whether geographies meet, hold each other or are near.
#include <cmath>

#include "functions/geography/declare.h"

namespace dremlin::functions::spatial {
namespace {

bool Intersects(const Operand& a, const Operand& b) {
  return !a.empty() && !b.empty() && LoadSphere().intersects(a, b);
}

bool Covers(const Operand& a, const Operand& b) {
  return !a.empty() && !b.empty() && LoadSphere().covers(a, b);
}

bool InteriorsIntersect(const Operand& a, const Operand& b) {
  return !a.empty() && !b.empty() && LoadSphere().interiors_intersect(a, b);
}

bool Contains(const Operand& a, const Operand& b) {
  return InteriorsIntersect(a, b) && (b.point || Covers(a, b));
}

bool Disjoint(const Operand& a, const Operand& b) { return !Intersects(a, b); }
bool CoveredBy(const Operand& a, const Operand& b) { return Covers(b, a); }
bool Within(const Operand& a, const Operand& b) { return Contains(b, a); }

bool Touches(const Operand& a, const Operand& b) {
  return Intersects(a, b) && !InteriorsIntersect(a, b);
}

bool Equals(const Operand& a, const Operand& b) {
  return a.encoded == b.encoded || (Covers(a, b) && Covers(b, a));
}

bool WithinDistance(const Operand& a, const Operand& b, double distance, bool use_spheroid) {
  RequireSphere(use_spheroid);
  return !a.empty() && !b.empty() && LoadSphere().is_within_distance(a, b, distance);
}

bool IntersectsBox(const Operand& operand, double west, double south, double east, double north) {
  if (!(std::abs(south) <= 90 && std::abs(north) <= 90)) {
    throw error::InvalidQuery("ST_INTERSECTSBOX failed: latitudes must be between -90 and 90");
  }
  const int in_range = (std::abs(west) <= 180 ? 1 : 0) + (std::abs(east) <= 180 ? 1 : 0);
  const double span = east - west;
  if (in_range == 0 || (in_range == 1 && !(span >= 0 && span <= 360))) {
    throw error::InvalidQuery(
        "ST_INTERSECTSBOX failed: longitudes must be between -180 and 180, or one must be and the "
        "box must span 0 to 360 degrees");
  }
  west = span == 360 ? -180 : std::remainder(west, 360);
  east = span == 360 ? 180 : std::remainder(east, 360);
  return !operand.empty() && LoadSphere().intersects_box(operand, {west, south, east, north});
}

}  // namespace

void DeclarePredicates(Library& library) {
  const auto binary = [&](std::string name, std::string summary) -> Function& {
    return library.Scalar(std::move(name), std::move(summary))
        .Signature(kBool, {kGeography, kGeography});
  };
  binary("ST_INTERSECTS", "Whether the two share a point.").Kernel<Intersects>();
  binary("ST_DISJOINT", "Whether the two share no point.").Kernel<Disjoint>();
  binary("ST_COVERS", "Whether all of the second is in the first.").Kernel<Covers>();
  binary("ST_COVEREDBY", "Whether all of the first is in the second.").Kernel<CoveredBy>();
  binary("ST_CONTAINS", "Whether the first covers the second, not only with its boundary.")
      .Kernel<Contains>();
  binary("ST_WITHIN", "Whether the second contains the first.").Kernel<Within>();
  binary("ST_TOUCHES", "Whether the two meet, but their interiors do not.").Kernel<Touches>();
  binary("ST_EQUALS", "Whether the two are the same set of points.").Kernel<Equals>();
  library.Scalar("ST_DWITHIN", "Whether the two come within a distance in metres.")
      .Signature(kBool, {kGeography, kGeography, kFloat64, UseSpheroid()})
      .Kernel<WithinDistance>();
  library.Scalar("ST_INTERSECTSBOX", "Whether it meets the box from west, south to east, north.")
      .Signature(kBool, {kGeography, kFloat64, kFloat64, kFloat64, kFloat64})
      .Kernel<IntersectsBox>();
}

}  // namespace dremlin::functions::spatial
