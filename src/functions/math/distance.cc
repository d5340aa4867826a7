// Distances between vectors: arrays of magnitudes, or of (dimension, magnitude) pairs.
#include <algorithm>
#include <cmath>

#include "functions/math/declare.h"
#include "types/value_text.h"

namespace dremlin::functions {
namespace {

class Cosine {
 public:
  void Add(double a, double b) {
    product_ += a * b;
    a_squared_ += a * a;
    b_squared_ += b * b;
  }
  double Distance() const {
    if (a_squared_ == 0 || b_squared_ == 0) {
      throw error::InvalidQuery("Cannot compute cosine distance against zero vector");
    }
    return 1 - product_ / (std::sqrt(a_squared_) * std::sqrt(b_squared_));
  }

 private:
  double product_ = 0;
  double a_squared_ = 0;
  double b_squared_ = 0;
};

class Euclidean {
 public:
  void Add(double a, double b) { squared_ += (a - b) * (a - b); }
  double Distance() const { return std::sqrt(squared_); }

 private:
  double squared_ = 0;
};

Cell NotNull(Cell part) {
  if (part.is_null()) throw error::InvalidQuery("Cannot compute a distance: a vector holds NULL");
  return part;
}

template <typename Metric>
double DenseDistance(Cell a, Cell b) {
  const size_t size = a.size();
  if (size != b.size())
    throw error::InvalidQuery("Array length mismatch: {} and {}", size, b.size());
  Metric metric;
  for (size_t i = 0; i < size; ++i) {
    metric.Add(NotNull(a[i]).As<double>(), NotNull(b[i]).As<double>());
  }
  return metric.Distance();
}

struct Component {
  Cell dimension;
  double magnitude;
};

std::vector<Component> SortedComponents(Cell vector) {
  std::vector<Component> components;
  components.reserve(vector.size());
  for (size_t i = 0; i < vector.size(); ++i) {
    const Cell pair = NotNull(vector[i]);
    components.push_back({NotNull(pair[0]), NotNull(pair[1]).As<double>()});
  }
  std::ranges::sort(
      components, [](Cell a, Cell b) { return Compare(a, b) < 0; }, &Component::dimension);
  for (size_t i = 1; i < components.size(); ++i) {
    if (Compare(components[i - 1].dimension, components[i].dimension) == 0) {
      throw error::InvalidQuery("Duplicate index {} found in the input array",
                                ToLiteral(components[i].dimension));
    }
  }
  return components;
}

template <typename Metric>
double SparseDistance(Cell a, Cell b) {
  const std::vector<Component> left = SortedComponents(a);
  const std::vector<Component> right = SortedComponents(b);
  Metric metric;
  for (size_t i = 0, j = 0; i < left.size() || j < right.size();) {
    const std::weak_ordering order = i == left.size() ? std::weak_ordering::greater
                                     : j == right.size()
                                         ? std::weak_ordering::less
                                         : Compare(left[i].dimension, right[j].dimension);
    metric.Add(order <= 0 ? left[i++].magnitude : 0, order >= 0 ? right[j++].magnitude : 0);
  }
  return metric.Distance();
}

template <typename Metric>
void DeclareDistance(Function& function) {
  const Type dense = Type::ArrayOf(kFloat64);
  function.Signature(kFloat64, {dense, dense}).Kernel<DenseDistance<Metric>>();
  for (const TypeKind dimension : {kInt64, kString}) {
    const Type sparse = Type::ArrayOf(Type::StructOf({{"", dimension}, {"", kFloat64}}));
    function.Signature(kFloat64, {sparse, sparse}).Kernel<SparseDistance<Metric>>();
  }
}

}  // namespace

void DeclareDistances(Library& library) {
  DeclareDistance<Cosine>(
      library.Scalar("COSINE_DISTANCE", "One minus the cosine of the angle between two vectors."));
  DeclareDistance<Euclidean>(
      library.Scalar("EUCLIDEAN_DISTANCE", "The straight-line distance between two vectors."));
}

}  // namespace dremlin::functions
