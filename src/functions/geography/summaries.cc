// Centroids, bounding boxes, unions and clusters, of one geography or of a group.
#include <cmath>

#include "functions/geography/declare.h"

namespace dremlin::functions::spatial {
namespace {

using geography::Box;

class Centroid {
 public:
  void Add(std::string_view encoded) {
    const Operand operand = Operand::Prepare(encoded);
    if (operand.empty()) return Include(-1, {});
    Include(operand.point ? 0 : Decode(encoded).dimension(),
            LoadSphere().weighted_centroid(operand));
  }

  void Merge(const Centroid& later) { Include(later.dimension_, later.sum_); }

  std::optional<std::string> Finish() const {
    if (dimension_ == kNoRows) return std::nullopt;
    if (dimension_ == -1) return Encode(Geography());
    const double size = std::hypot(sum_.x, sum_.y, sum_.z);
    if (size == 0) return Encode(geography::ToVertex({}));
    return Encode(Vertex{sum_.x / size, sum_.y / size, sum_.z / size});
  }

 private:
  static constexpr int kNoRows = -2;

  // Only the highest dimension counts.
  void Include(int dimension, const Vertex& weighted) {
    if (dimension < dimension_) return;
    if (dimension > dimension_) sum_ = {};
    dimension_ = dimension;
    sum_ = {sum_.x + weighted.x, sum_.y + weighted.y, sum_.z + weighted.z};
  }

  int dimension_ = kNoRows;
  Vertex sum_;
};

std::optional<std::string> CentroidOf(std::string_view encoded) {
  if (geography::DecodePoint(encoded)) return std::string(encoded);
  Centroid centroid;
  centroid.Add(encoded);
  return centroid.Finish();
}

// Across the antimeridian it lies past 180, so that it is never less than the western side.
double EasternSide(const Box& box) { return box.east < box.west ? box.east + 360 : box.east; }

void SetBox(Output out, const Box& box) {
  out.field(0).Set(AsWritten(box.west));
  out.field(1).Set(AsWritten(box.south));
  out.field(2).Set(AsWritten(EasternSide(box)));
  out.field(3).Set(AsWritten(box.north));
}

void BoundingBox(Output out, const Operand& operand) {
  operand.empty() ? out.SetNull() : SetBox(out, LoadSphere().bounds(operand));
}

class Extent {
 public:
  void Add(std::string_view encoded) {
    if (!geography::IsEmpty(encoded)) Include(LoadSphere().bounds(Operand::Prepare(encoded)));
  }

  void Merge(const Extent& later) {
    if (later.box_) Include(*later.box_);
  }

  void Finish(Output out) const {
    if (!box_) return out.SetNull();
    const bool is_wide = EasternSide(*box_) - box_->west >= 180;
    SetBox(out, is_wide ? Box{-180, box_->south, 180, box_->north} : *box_);
  }

 private:
  void Include(const Box& box) { box_ = box_ ? LoadSphere().unite_boxes(*box_, box) : box; }

  std::optional<Box> box_;
};

class Union {
 public:
  void Add(std::string_view encoded) { Include(Decode(encoded)); }

  void Merge(const Union& later) {
    if (later.shapes_) Include(*later.shapes_);
  }

  std::optional<std::string> Finish() const {
    if (!shapes_) return std::nullopt;
    return Encode(LoadSphere().unite(*shapes_, /*split_crossings=*/true));
  }

 private:
  void Include(const Geography& more) { (shapes_ ? *shapes_ : shapes_.emplace()).Append(more); }

  std::optional<Geography> shapes_;
};

// The cluster of each row of a partition, in order. NULL unless the rows include the first.
class Clusters {
 public:
  void Add(std::optional<std::string_view> value, double epsilon, int64_t minimum, int64_t row) {
    if (!(epsilon >= 0) || minimum < 0) {
      throw error::InvalidQuery(
          "ST_CLUSTERDBSCAN failed: epsilon and minimum_geographies must not be negative");
    }
    rows_.emplace_back(row, value ? std::string(*value) : Encode(Geography()));
    limits_ = {epsilon, minimum};
  }

  void Merge(const Clusters& later) {
    rows_.insert(rows_.end(), later.rows_.begin(), later.rows_.end());
    if (!later.rows_.empty()) limits_ = later.limits_;
  }

  std::optional<std::vector<std::optional<int64_t>>> Finish() const {
    if (rows_.empty() || std::ranges::min_element(rows_)->first != 1) return std::nullopt;
    std::vector<std::string_view> values(rows_.size());
    for (const auto& [row, value] : rows_) values.at(row - 1) = value;
    return LoadSphere().cluster(values, limits_.first, limits_.second);
  }

 private:
  std::vector<std::pair<int64_t, std::string>> rows_;
  std::pair<double, size_t> limits_;
};

}  // namespace

void DeclareSummaries(Library& library) {
  const Type box = Type::StructOf(
      {{"xmin", kFloat64}, {"ymin", kFloat64}, {"xmax", kFloat64}, {"ymax", kFloat64}});
  library.Scalar("ST_CENTROID", "The centre of mass of the shapes of the highest dimension.")
      .Signature(kGeography, {kGeography})
      .Kernel<CentroidOf>();
  library.Aggregate("ST_CENTROID_AGG", "The centroid of all the geographies.")
      .Signature(kGeography, {kGeography})
      .Accumulator<Centroid>();
  library.Scalar("ST_BOUNDINGBOX", "The range of longitudes and latitudes.")
      .Signature(box, {kGeography})
      .Kernel<BoundingBox>();
  library.Aggregate("ST_EXTENT", "The range of longitudes and latitudes of all the geographies.")
      .Signature(box, {kGeography})
      .Accumulator<Extent>();
  library.Aggregate("ST_UNION_AGG", "The union of all the geographies.")
      .Signature(kGeography, {kGeography})
      .Accumulator<Union>();
  // A rewrite of the plan computes the first with the second.
  library.Window("ST_CLUSTERDBSCAN", "The row's DBSCAN cluster, counted from 0, or NULL for noise.")
      .Traits(kNoWindowFrame)
      .Signature(kInt64, {kGeography, Arg(kFloat64).Constant(), Arg(kInt64).Constant()});
  library.Aggregate("$CLUSTERS", "")
      .Signature(Type::ArrayOf(kInt64), {kGeography, kFloat64, kInt64, kInt64})
      .Accumulator<Clusters>();
}

}  // namespace dremlin::functions::spatial
