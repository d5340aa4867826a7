// The KLL_QUANTILES functions.
#include "functions/aggregate/argument_checks.h"
#include "functions/aggregate/cell_list.h"
#include "functions/aggregate/declare.h"
#include "functions/aggregate/kll_sketch.h"
#include "functions/aggregate/sketch_union.h"
#include "functions/math/number_types.h"

namespace dremlin::functions {
namespace {

constexpr int64_t kDefaultPrecision = 1000;
constexpr int64_t kMaxQuantiles = 100'000;
constexpr int64_t kMaxWeight = std::numeric_limits<int32_t>::max();

template <typename T>
struct Init : EncodedUnion<KllSketch> {
  void Add(T value, int64_t precision, int64_t weight) {
    RequireInRange("The weight of a value in a KLL sketch", weight, 1, kMaxWeight);
    if (!sketch_) sketch_.emplace(kNumberKind<T>, precision);
    if constexpr (std::same_as<T, double>) {
      sketch_->Add(ToSortKey(value), weight);
    } else {
      sketch_->Add(value, weight);
    }
  }
};

template <typename T>
std::vector<T> ValuesAtRanks(const KllSketch& sketch, const std::vector<size_t>& ranks) {
  if (sketch.kind() != kNumberKind<T>) {
    throw error::InvalidQuery("The KLL sketch was made from {} values, not {} ones",
                              KindName(sketch.kind()), KindName(kNumberKind<T>));
  }
  std::vector<T> values;
  for (const int64_t key : sketch.KeysAtRanks(ranks)) {
    if constexpr (std::same_as<T, double>) {
      values.push_back(FromSortKey(key));
    } else {
      values.push_back(key);
    }
  }
  return values;
}

// The boundaries of a number of equal parts.
template <typename T>
std::vector<T> Answer(const KllSketch& sketch, int64_t parts) {
  RequireInRange("The number of quantiles", parts, 1, kMaxQuantiles);
  std::vector<size_t> ranks;
  for (int64_t i = 0; i <= parts; ++i)
    ranks.push_back(NearestRank(sketch.total_weight(), i, parts));
  return ValuesAtRanks<T>(sketch, ranks);
}

// One quantile.
template <typename T>
T Answer(const KllSketch& sketch, double phi) {
  if (!(phi >= 0 && phi <= 1)) {
    throw error::InvalidQuery("The quantile must be between 0 and 1, but is {}", NumberText(phi));
  }
  return ValuesAtRanks<T>(sketch, {NearestRank(sketch.total_weight(), phi)}).front();
}

template <typename T, typename Question>
using AnswerTo = std::conditional_t<std::same_as<Question, double>, T, std::vector<T>>;

template <typename T, typename Question>
AnswerTo<T, Question> Extract(std::string_view bytes, Question question) {
  return Answer<T>(KllSketch::Decode(bytes), question);
}

template <typename T, typename Question>
class MergedAnswer : SketchUnion<KllSketch> {
 public:
  void Add(std::string_view bytes, Question question) {
    SketchUnion::Add(bytes);
    question_ = question;
  }
  void Merge(const MergedAnswer& later) {
    SketchUnion::Merge(later);
    if (later.sketch_) question_ = later.question_;
  }
  std::optional<AnswerTo<T, Question>> Finish() const {
    if (!sketch_) return std::nullopt;
    return Answer<T>(*sketch_, question_);
  }

 private:
  Question question_{};
};

void CheckPrecision(ArgumentInfos arguments) {
  RequireInRange("The precision of a KLL sketch", arguments[1], 1, KllSketch::kMaxPrecision);
}

template <typename T>
void DeclareFor(Library& library) {
  constexpr TypeKind kKind = kNumberKind<T>;
  const auto name = [](std::string_view verb) {
    return fmt::format("KLL_QUANTILES.{}_{}", verb, KindName(kKind));
  };
  const Type array = Type::ArrayOf(kKind);
  library.Aggregate(name("INIT"), "A KLL sketch of the values' distribution.")
      .Traits(kNoOver)
      .Signature(kBytes, {kKind, Arg(kInt64).Constant().Default(Value::Int64(kDefaultPrecision)),
                          Arg(kInt64).NamedOnly("weight").Default(Value::Int64(1))})
      .Check(CheckPrecision)
      .template Accumulator<Init<T>>();
  library.Scalar(name("EXTRACT"), "The N + 1 values that cut a sketch into N equal parts.")
      .Signature(array, {kBytes, kInt64})
      .Runs(KernelOf<Extract<T, int64_t>>());
  library.Scalar(name("EXTRACT_POINT"), "The value at a quantile, from 0 to 1, of a sketch.")
      .Signature(kKind, {kBytes, kFloat64})
      .Runs(KernelOf<Extract<T, double>>());
  library.Aggregate(name("MERGE"), "The N + 1 values that cut all the sketches into N equal parts.")
      .Traits(kNoOver)
      .Signature(array, {kBytes, Arg(kInt64).Constant()})
      .template Accumulator<MergedAnswer<T, int64_t>>();
  library
      .Aggregate(name("MERGE_POINT"), "The value at a quantile, from 0 to 1, of all the sketches.")
      .Traits(kNoOver)
      .Signature(kKind, {kBytes, Arg(kFloat64).Constant()})
      .template Accumulator<MergedAnswer<T, double>>();
}

}  // namespace

void DeclareKllQuantiles(Library& library) {
  DeclareFor<int64_t>(library);
  DeclareFor<double>(library);
  library.Aggregate("KLL_QUANTILES.MERGE_PARTIAL", "One sketch of all that the sketches hold.")
      .Traits(kNoOver)
      .Signature(kBytes, {kBytes})
      .Accumulator<EncodedUnion<KllSketch>>();
}

}  // namespace dremlin::functions
