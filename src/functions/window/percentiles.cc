#include "functions/window/percentiles.h"

#include <cmath>

#include "functions/aggregate/cell_list.h"
#include "functions/math/number_types.h"
#include "types/wide_integer.h"

namespace dremlin::functions {
namespace {

using decimal::Decimal;
using decimal::WideInteger;
using decimal::Widen;

// A place among sorted values: a rank, and how far it lies towards the next one.
template <typename T>
struct Place {
  size_t rank;
  T beyond;
};

// `fraction` of the way from rank 0 to rank `last`.
Place<double> PlaceAt(size_t last, double fraction) {
  const double position = static_cast<double>(last) * fraction;
  return {static_cast<size_t>(position), position - std::floor(position)};
}

template <Decimal T>
Place<T> PlaceAt(size_t last, T fraction) {
  const WideInteger& one = decimal::WidePowerOfTen(decimal::kScale<T>);
  const WideInteger position = Widen(fraction) * last;
  return {static_cast<size_t>(position / one), *decimal::Narrow<T>(position % one)};
}

double Interpolate(double low, double high, double share) {
  if (std::isfinite(low) && std::isfinite(high)) return std::lerp(low, high, share);
  return low + high;
}

template <Decimal T>
T Interpolate(T low, T high, T share) {
  const WideInteger& one = decimal::WidePowerOfTen(decimal::kScale<T>);
  const WideInteger total = Widen(low) * (one - Widen(share)) + Widen(high) * Widen(share);
  return *decimal::Narrow<T>(decimal::DivideRounding(total, one));
}

template <typename Fraction>
class Partition {
 public:
  // The value and the percentile.
  void Add(Rest row) {
    if (values_.size() == 0) fraction_ = row[1].As<Fraction>();
    values_.Append(row[0]);
  }
  void Merge(const Partition& later) {
    if (values_.size() == 0) fraction_ = later.fraction_;
    values_.Append(later.values_);
  }

 protected:
  CellList values_;
  Fraction fraction_{};
};

template <typename T>
struct ContinuousPercentile : Partition<T> {
  std::optional<T> Finish() const {
    const CellList& values = this->values_;
    if (values.size() == 0) return std::nullopt;
    const auto [rank, beyond] = PlaceAt(values.size() - 1, this->fraction_);
    const std::vector<size_t> rows =
        values.RowsAtRanks(std::array{rank, beyond == T{} ? rank : rank + 1});
    const ColumnView view = values.View();
    const Cell low(view, rows[0]);
    const Cell high(view, rows[1]);
    if (high.is_null()) return std::nullopt;
    if (low.is_null() || beyond == T{}) return high.As<T>();
    return Interpolate(low.As<T>(), high.As<T>(), beyond);
  }
};

template <typename Fraction>
struct DiscretePercentile : Partition<Fraction> {
  void Finish(Output out) const {
    const CellList& values = this->values_;
    if (values.size() == 0) return out.SetNull();
    const auto [passed, beyond] = PlaceAt(values.size(), this->fraction_);
    const size_t rank = passed > 0 && beyond == Fraction{} ? passed - 1 : passed;
    const ColumnView view = values.View();
    out.Set(Cell(view, values.RowsAtRanks(std::array{rank}).front()));
  }
};

template <typename T>
void CheckPercentile(ArgumentInfos arguments) {
  const std::optional<Value>& literal = arguments[1].literal;
  if (!literal) throw error::InvalidQuery("The percentile must be a literal or query parameter");
  if (literal->is_null()) throw error::InvalidQuery("The percentile cannot be NULL");
  const T fraction = literal->As<T>();
  if (!(fraction >= T{} && fraction <= FromInt64<T>(1))) {
    throw error::InvalidQuery("The percentile must be in the range [0, 1], but is {}",
                              NumberText(fraction));
  }
}

template <typename T>
void AddSignatures(Function& continuous, Function& discrete) {
  constexpr TypeKind kKind = kNumberKind<T>;
  continuous.Signature(kKind, {kKind, Arg(kKind).Constant()}).Check(CheckPercentile<T>);
  continuous.Accumulator<ContinuousPercentile<T>>();
  discrete.Signature(kT1, {kT1, Arg(kKind).Constant()})
      .WhereT1(&Type::SupportsOrdering)
      .Check(CheckPercentile<T>);
  discrete.Accumulator<DiscretePercentile<T>>();
}

}  // namespace

void DeclarePercentiles(Library& library) {
  constexpr uint32_t kTraits = kNullHandling | kNoWindowOrder | kNoWindowFrame;
  Function& continuous =
      library.Window("PERCENTILE_CONT", "The percentile, interpolated between the nearest values.")
          .Traits(kTraits);
  Function& discrete =
      library.Window("PERCENTILE_DISC", "The first value at or past the percentile.")
          .Traits(kTraits | kKeepsCollation | kComparesT1);
  AddSignatures<double>(continuous, discrete);
  AddSignatures<Numeric>(continuous, discrete);
  AddSignatures<BigNumeric>(continuous, discrete);
}

}  // namespace dremlin::functions
