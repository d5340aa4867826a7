// Variance, standard deviation, covariance and correlation.
#include <algorithm>
#include <cmath>

#include "functions/aggregate/declare.h"
#include "functions/math/number_types.h"
#include "types/wide_integer.h"

namespace dremlin::functions {
namespace {

using decimal::WideInteger;

// The sum of the products of two variables' deviations from their means. Decimals are exact.
template <typename T>
class Comoment {
 public:
  void Add(T x, T y) {
    const WideInteger wide_x = decimal::Widen(x);
    const WideInteger wide_y = decimal::Widen(y);
    ++count_;
    sum_x_ += wide_x;
    sum_y_ += wide_y;
    sum_xy_ += wide_x * wide_y;
  }
  void Merge(const Comoment& other) {
    count_ += other.count_;
    sum_x_ += other.sum_x_;
    sum_y_ += other.sum_y_;
    sum_xy_ += other.sum_xy_;
  }
  int64_t count() const { return count_; }
  double Over(int64_t divisor) const {
    return decimal::RatioToFloat64(
        sum_xy_ * count_ - sum_x_ * sum_y_,
        decimal::WidePowerOfTen(2 * decimal::kScale<T>) * count_ * divisor);
  }

 private:
  int64_t count_ = 0;
  WideInteger sum_x_;
  WideInteger sum_y_;
  WideInteger sum_xy_;
};

// Welford's updates, which stay accurate when the mean is far larger than the spread.
template <>
class Comoment<double> {
 public:
  void Add(double x, double y) {
    const double share = 1 / static_cast<double>(++count_);
    const double deviation_x = x - mean_x_;
    mean_x_ += deviation_x * share;
    mean_y_ += (y - mean_y_) * share;
    comoment_ += deviation_x * (y - mean_y_);
  }
  void Merge(const Comoment& other) {
    if (count_ == 0) {
      *this = other;
    } else if (other.count_ > 0) {
      const double share =
          static_cast<double>(other.count_) / static_cast<double>(count_ + other.count_);
      const double gap_x = other.mean_x_ - mean_x_;
      const double gap_y = other.mean_y_ - mean_y_;
      comoment_ += other.comoment_ + gap_x * gap_y * share * static_cast<double>(count_);
      mean_x_ += gap_x * share;
      mean_y_ += gap_y * share;
      count_ += other.count_;
    }
  }
  int64_t count() const { return count_; }
  double Over(int64_t divisor) const {
    if (!std::isfinite(mean_x_) || !std::isfinite(mean_y_)) return std::nan("");
    return comoment_ / static_cast<double>(divisor);
  }

 private:
  int64_t count_ = 0;
  double mean_x_ = 0;
  double mean_y_ = 0;
  double comoment_ = 0;
};

// The degrees of freedom that estimating the mean takes away.
enum Basis : int64_t { kPopulation = 0, kSample = 1 };

template <typename T, Basis kBasis>
struct Covariance : Comoment<T> {
  std::optional<double> Finish() const {
    if (this->count() <= kBasis) return std::nullopt;
    return this->Over(this->count() - kBasis);
  }
};

template <typename T, Basis kBasis>
struct Variance : Covariance<T, kBasis> {
  void Add(T x) { Comoment<T>::Add(x, x); }
};

template <typename T, Basis kBasis>
struct StandardDeviation : Variance<T, kBasis> {
  std::optional<double> Finish() const {
    const std::optional<double> variance = Variance<T, kBasis>::Finish();
    return variance ? std::optional(std::sqrt(*variance)) : std::nullopt;
  }
};

template <typename T, Basis kBasis>
class Correlation {
 public:
  void Add(T x, T y) {
    xy_.Add(x, y);
    xx_.Add(x, x);
    yy_.Add(y, y);
  }
  void Merge(const Correlation& later) {
    xy_.Merge(later.xy_);
    xx_.Merge(later.xx_);
    yy_.Merge(later.yy_);
  }
  std::optional<double> Finish() const {
    if (xy_.count() <= kBasis) return std::nullopt;
    const double product = xx_.Over(1) * yy_.Over(1);
    const double spread = std::isnormal(product) ? std::sqrt(product)
                                                 : std::sqrt(xx_.Over(1)) * std::sqrt(yy_.Over(1));
    return std::clamp(xy_.Over(1) / spread, -1.0, 1.0);
  }

 private:
  Comoment<T> xy_;
  Comoment<T> xx_;
  Comoment<T> yy_;
};

// FLOAT64 comes first, because it is what an INT64 becomes.
template <template <typename, Basis> typename State, Basis kBasis>
Function& Declare(Function& function, size_t arity) {
  using Parameters = std::vector<Parameter>;
  if (arity == 1) function.Traits(kDistinct);
  function.Signature(kFloat64, Parameters(arity, kFloat64)).Accumulator<State<double, kBasis>>();
  function.Signature(kFloat64, Parameters(arity, kNumeric)).Accumulator<State<Numeric, kBasis>>();
  return function.Signature(kFloat64, Parameters(arity, kBigNumeric))
      .Accumulator<State<BigNumeric, kBasis>>();
}

}  // namespace

void DeclareStatistics(Library& library) {
  Declare<Variance, kPopulation>(library.Aggregate("VAR_POP", "The variance of a population."), 1);
  Declare<Variance, kSample>(library.Aggregate("VAR_SAMP", "The variance of a sample."), 1)
      .Alias("VARIANCE");
  Declare<StandardDeviation, kPopulation>(
      library.Aggregate("STDDEV_POP", "The standard deviation of a population."), 1);
  Declare<StandardDeviation, kSample>(
      library.Aggregate("STDDEV_SAMP", "The standard deviation of a sample."), 1)
      .Alias("STDDEV");
  Declare<Covariance, kPopulation>(
      library.Aggregate("COVAR_POP", "The covariance of a population of pairs."), 2);
  Declare<Covariance, kSample>(
      library.Aggregate("COVAR_SAMP", "The covariance of a sample of pairs."), 2);
  Declare<Correlation, kSample>(
      library.Aggregate("CORR", "Pearson's coefficient of correlation of the pairs."), 2);
}

}  // namespace dremlin::functions
