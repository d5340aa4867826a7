// Snaps and overlays shapes, always ending in a valid GEOGRAPHY.
#pragma once

#include <s2/s2boolean_operation.h>
#include <s2/s2builderutil_snap_functions.h>
#include <s2/s2polygon.h>

#include "functions/geography/s2/index.h"

namespace dremlin::geography {

inline s2builderutil::IdentitySnapFunction MicrometreSnap() {
  return s2builderutil::IdentitySnapFunction(kSnapRadius);
}

// Throws error::InvalidQuery unless all is well.
void Check(const S2Error& error);

Geography FromS2(const S2Polygon& polygon);
// Runs an S2 operation whose one output layer makes polygons.
Geography BuildPolygons(
    const std::function<void(std::unique_ptr<S2Builder::Layer>, S2Error*)>& run);

// Merges what the options snap together. A shape that collapses becomes a line or a point.
// Polygons must not overlap other shapes.
Geography Rebuild(const Geography& geography, S2Builder::Options options);

// Two values that have a common vertex wherever they meet, so that S2's exact tests agree with
// what a user would call touching.
struct SnappedPair {
  SnappedPair(const Index& a, const Index& b);
  MutableS2ShapeIndex first;
  MutableS2ShapeIndex second;
};

// With boundaries, or with only interiors.
S2BooleanOperation::Options ClosedSets();
S2BooleanOperation::Options OpenSets();

Geography Overlay(S2BooleanOperation::OpType operation, const Index& a, const Index& b);

// As Sphere::unite.
Geography Unite(const Geography& shapes, bool split_crossings);

// The places that an odd number of the rings separate from `outside`, or else all other places.
Geography EvenOddFill(const Geography::Polygon& rings, const S2Point& outside, bool inverted);

}  // namespace dremlin::geography
