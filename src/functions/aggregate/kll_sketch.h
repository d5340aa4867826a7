// A KLL sketch (Karnin, Lang and Liberty, 2016), which estimates quantiles in little space.
#pragma once

#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "types/type.h"

namespace dremlin::functions {

// It holds integer keys: INT64 values, or the sort keys of FLOAT64 ones.
class KllSketch {
 public:
  static constexpr int64_t kMaxPrecision = 100'000;

  // A rank is off by at most about 1 / precision of the total weight.
  KllSketch(TypeKind kind, int64_t precision) : kind_(kind), precision_(precision) {}
  // Throws if the bytes are not a sketch. The encoding is Dremlin's own.
  static KllSketch Decode(std::string_view bytes);
  std::string Encode() const;

  void Add(int64_t key, uint64_t weight);
  // The lower precision wins. Throws if the sketches are of different types.
  void Merge(const KllSketch& other);

  TypeKind kind() const { return kind_; }
  uint64_t total_weight() const { return total_weight_; }
  // Ranks count from 0 and never decrease. The first and the last give the exact extremes.
  std::vector<int64_t> KeysAtRanks(std::span<const size_t> ranks) const;

 private:
  void Insert(int64_t key, size_t level);
  size_t Capacity(size_t level) const;
  void Compact();
  void Halve(size_t level);

  TypeKind kind_;
  int64_t precision_;
  std::vector<std::vector<int64_t>> levels_;  // A key at level n weighs 2^n.
  size_t key_count_ = 0;
  size_t capacity_ = 0;
  uint64_t total_weight_ = 0;
  int64_t least_ = std::numeric_limits<int64_t>::max();
  int64_t greatest_ = std::numeric_limits<int64_t>::min();
  uint64_t halvings_ = 0;
};

}  // namespace dremlin::functions
