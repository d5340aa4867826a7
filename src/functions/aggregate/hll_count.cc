// The HLL_COUNT functions.
#include "functions/aggregate/argument_checks.h"
#include "functions/aggregate/declare.h"
#include "functions/aggregate/hll_sketch.h"
#include "functions/aggregate/sketch_union.h"
#include "functions/string/collation.h"

namespace dremlin::functions {
namespace {

constexpr int64_t kDefaultPrecision = 15;

template <typename T, HllSketch::ValueType kType>
struct Init : EncodedUnion<HllSketch> {
  void Add(T value, int64_t precision) {
    if (!sketch_) sketch_.emplace(kType, static_cast<int>(precision));
    if constexpr (kType == HllSketch::kText) {
      sketch_->Add(value);
    } else {
      const auto bytes = std::bit_cast<std::array<char, sizeof(T)>>(value);
      sketch_->Add({bytes.data(), bytes.size()});
    }
  }
};

struct MergedEstimate : SketchUnion<HllSketch> {
  int64_t Finish() const { return sketch_ ? sketch_->Estimate() : 0; }
};

int64_t Extract(std::optional<std::string_view> bytes) {
  return bytes ? HllSketch::Decode(*bytes).Estimate() : 0;
}

void CheckInit(ArgumentInfos arguments) {
  RefuseCollation(arguments);
  RequireInRange("The precision of HLL_COUNT.INIT", arguments[1], HllSketch::kMinPrecision,
                 HllSketch::kMaxPrecision);
}

}  // namespace

void DeclareHllCount(Library& library) {
  const Parameter precision = Arg(kInt64).Constant().Default(Value::Int64(kDefaultPrecision));
  library.Aggregate("HLL_COUNT.INIT", "A HyperLogLog++ sketch of the distinct values.")
      .Traits(kNoOver)
      .Signature(kBytes, {kInt64, precision})
      .Accumulator<Init<int64_t, HllSketch::kIntegers>>()
      .Signature(kBytes, {kNumeric, precision})
      .Accumulator<Init<Numeric, HllSketch::kNumerics>>()
      .Signature(kBytes, {kBigNumeric, precision})
      .Accumulator<Init<BigNumeric, HllSketch::kBigNumerics>>()
      .Signature(kBytes, {kString, precision})
      .Signature(kBytes, {kBytes, precision})
      .Accumulator<Init<std::string_view, HllSketch::kText>>()
      .Check(CheckInit);
  library.Aggregate("HLL_COUNT.MERGE", "The number of distinct values in all the sketches.")
      .Traits(kNoOver)
      .Signature(kInt64, {kBytes})
      .Accumulator<MergedEstimate>();
  library.Aggregate("HLL_COUNT.MERGE_PARTIAL", "One sketch of all that the sketches hold.")
      .Traits(kNoOver)
      .Signature(kBytes, {kBytes})
      .Accumulator<EncodedUnion<HllSketch>>();
  library.Scalar("HLL_COUNT.EXTRACT", "The number of distinct values in a sketch.")
      .Signature(kInt64, {kBytes})
      .Kernel<Extract>();
}

}  // namespace dremlin::functions
