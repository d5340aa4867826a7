#include "functions/aggregate/hll_sketch.h"

#include "base/encoding.h"
#include "base/error.h"

namespace dremlin::functions {
namespace {

HllSketch SketchOf(int begin, int end, int precision) {
  HllSketch sketch(HllSketch::kText, precision);
  for (int i = begin; i < end; ++i) sketch.Add(std::to_string(i));
  return sketch;
}

TEST(HllSketch, StaysWithinThreeStandardErrorsAtEverySize) {
  for (const int count : {1, 100, 2'000, 5'000, 12'000, 100'000}) {
    EXPECT_NEAR(SketchOf(0, count, 12).Estimate(), count, count * 3 * 1.04 / 64);
  }
}

RC_GTEST_PROP(HllSketch, MergingStoredPartsEqualsSketchingTheWhole, ()) {
  const int middle = *rc::gen::inRange(0, 1500);
  const int end = middle + *rc::gen::inRange(0, 100);
  const int first_precision = *rc::gen::inRange(10, 13);
  const int second_precision = *rc::gen::inRange(10, 25);
  HllSketch merged = HllSketch::Decode(SketchOf(middle, end, second_precision).Encode());
  merged.Merge(HllSketch::Decode(SketchOf(0, middle, first_precision).Encode()));
  const HllSketch whole = SketchOf(0, end, std::min(first_precision, second_precision));
  RC_ASSERT(ToHex(merged.Encode()) == ToHex(whole.Encode()));
}

TEST(HllSketch, RefusesTruncatedBytes) {
  const std::string bytes = SketchOf(0, 20, 15).Encode();
  for (size_t size = 0; size < bytes.size(); ++size) {
    EXPECT_THROW(HllSketch::Decode(bytes.substr(0, size)), Error);
  }
}

}  // namespace
}  // namespace dremlin::functions
