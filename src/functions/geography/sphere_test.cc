#include "functions/geography/sphere.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "types/geography.h"
#include "types/geography/notation.h"

namespace dremlin::geography {
namespace {

int Between(int low, int high) { return *rc::gen::resize(100, rc::gen::inRange(low, high)); }

// The grid is coarse, so that shapes often share vertices and edges.
Drawing::Line AnyPositions(LngLat corner, int count) {
  Drawing::Line positions;
  while (std::ssize(positions) < count) {
    positions.push_back({corner.lng + Between(0, 5), corner.lat + Between(0, 5)});
  }
  return positions;
}

LngLat AnyCorner() {
  return *rc::gen::element(LngLat{-2, -2}, LngLat{178, 40}, LngLat{177.5, -3}, LngLat{20, 86});
}

std::string AnyValue(LngLat corner) {
  Drawing drawing{.points = AnyPositions(corner, Between(0, 3))};
  for (int i = Between(0, 3); i > 0; --i) drawing.lines.push_back(AnyPositions(corner, 3));
  for (int i = Between(0, 3); i > 0; --i) drawing.polygons.push_back({AnyPositions(corner, 4)});
  return Build(drawing, {.make_valid = true}).OrThrow();
}

std::string Wkt(std::string_view value) {
  std::string text;
  AppendWkt(text, value);
  return text;
}

double Area(std::string_view value) { return LoadSphere().area(Operand::Prepare(value)); }

bool Covers(std::string_view a, std::string_view b) {
  return IsEmpty(b) ||
         (!IsEmpty(a) && LoadSphere().covers(Operand::Prepare(a), Operand::Prepare(b)));
}

// Each operation may move a vertex by a few micrometres.
bool NearlyCovers(std::string_view a, std::string_view b) {
  const auto distance = LoadSphere().directed_hausdorff_distance;
  return IsEmpty(b) || distance(Operand::Prepare(b), Operand::Prepare(a)) < 1e-4;
}

bool Equal(std::string_view a, std::string_view b) { return Covers(a, b) && Covers(b, a); }

RC_GTEST_PROP(Geography, SurvivesWktAndWkb, ()) {
  const std::string value = AnyValue(AnyCorner());
  const std::string again = ParseGeography(Wkt(value)).OrThrow();
  RC_LOG() << Wkt(value) << '\n' << Wkt(again);
  RC_ASSERT(Equal(again, value));
  RC_ASSERT(Equal(GeographyFromWkb(GeographyToWkb(value)).OrThrow(), value));
}

RC_GTEST_PROP(Geography, KeepsItsAreaThroughGeoJson, ()) {
  const std::string value = AnyValue(AnyCorner());
  std::string text;
  WriteGeoJson(text, LoadSphere().flatten(Decode(value)));
  RC_LOG() << Wkt(value) << '\n' << text;
  const std::string again = BuildFromGeoJson(text, /*make_valid=*/true).OrThrow();
  constexpr double kTenMetresAlongAllEdges = 1e8;
  RC_ASSERT(std::abs(Area(again) - Area(value)) < kTenMetresAlongAllEdges);
}

RC_GTEST_PROP(Geography, SetOperationsAgreeWithAreasAndPredicates, ()) {
  const LngLat corner = AnyCorner();
  const std::string a = AnyValue(corner);
  const std::string b = AnyValue(corner);
  RC_PRE(!IsEmpty(a) && !IsEmpty(b));
  RC_LOG() << Wkt(a) << '\n' << Wkt(b);
  const Sphere& sphere = LoadSphere();
  const std::string common = Encode(sphere.intersection(Operand::Prepare(a), Operand::Prepare(b)));
  const std::string only_a = Encode(sphere.difference(Operand::Prepare(a), Operand::Prepare(b)));
  Geography both = Decode(a);
  both.Append(Decode(b));
  const std::string either = Encode(sphere.unite(both, /*split_crossings=*/true));

  RC_ASSERT(std::abs(Area(common) + Area(only_a) - Area(a)) < 1);
  RC_ASSERT(std::abs(Area(only_a) + Area(b) - Area(either)) < 1);
  RC_ASSERT(sphere.intersects(Operand::Prepare(a), Operand::Prepare(b)) == !IsEmpty(common));
  RC_ASSERT(Covers(b, a) == IsEmpty(only_a));
  RC_ASSERT(NearlyCovers(a, common) && NearlyCovers(b, common));
  RC_ASSERT(NearlyCovers(either, a) && NearlyCovers(either, b));
}

}  // namespace
}  // namespace dremlin::geography
