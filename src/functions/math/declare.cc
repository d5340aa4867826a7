#include "functions/math/declare.h"

#include <cmath>
#include <random>

#include "functions/families.h"
#include "types/value_text.h"

namespace dremlin::functions {
namespace {

double Rand() noexcept {
  thread_local std::mt19937_64 generator(std::random_device{}());
  return static_cast<double>(generator() >> 11) * 0x1p-53;
}

bool IsNan(Cell cell) { return cell.type().is(kFloat64) && std::isnan(cell.As<double>()); }

Checked<std::optional<int64_t>> RangeBucket(Cell point, Cell boundaries) {
  if (IsNan(point)) return std::optional<int64_t>();
  int64_t bucket = 0;
  for (size_t i = 0; i < boundaries.size(); ++i) {
    const Cell boundary = boundaries[i];
    if (boundary.is_null() || IsNan(boundary)) {
      return error::InvalidQuery("Elements in input array to RANGE_BUCKET cannot be {}",
                                 boundary.is_null() ? "null" : "NaN");
    }
    if (i > 0 && Compare(boundaries[i - 1], boundary) > 0) {
      return error::InvalidQuery(
          "Elements in input array to RANGE_BUCKET must be in ascending order, but {} precedes {}",
          ToLiteral(boundaries[i - 1]), ToLiteral(boundary));
    }
    if (Compare(boundary, point) <= 0) ++bucket;
  }
  return std::optional(bucket);
}

void RefuseCollation(ArgumentInfos arguments) {
  if (arguments[0].type.HasCollation() || arguments[1].type.HasCollation()) {
    throw error::InvalidQuery("Collation is not allowed on the arguments of RANGE_BUCKET");
  }
}

}  // namespace

void DeclareMathFunctions(Library& library) {
  library.BeginFamily("Conversion");
  DeclareNumberCasts(library);

  library.BeginFamily("Mathematical");
  DeclareArithmetic(library);
  DeclareRounding(library);
  DeclareElementaryFunctions(library);
  DeclareDistances(library);
  library.Scalar("RAND", "A pseudo-random number from 0 up to, but not including, 1.")
      .Traits(kVolatile)
      .Signature(kFloat64, {})
      .Kernel<Rand>();
  library.Scalar("RANGE_BUCKET", "How many of the sorted boundaries are at or below the point.")
      .Signature(kInt64, {kT1, kArrayOfT1})
      .WhereT1(&Type::SupportsOrdering)
      .Check(RefuseCollation)
      .Kernel<RangeBucket>();

  library.BeginFamily("Bit");
  DeclareBitOperations(library);
}

}  // namespace dremlin::functions
