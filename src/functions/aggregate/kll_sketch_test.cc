#include "functions/aggregate/kll_sketch.h"

namespace dremlin::functions {
namespace {

TEST(KllSketch, KeepsRanksWithinItsPrecisionThroughMerges) {
  constexpr int64_t kCount = 100'000;
  constexpr int64_t kPrecision = 200;
  std::vector<KllSketch> parts(7, KllSketch(kInt64, kPrecision));
  for (int64_t i = 0; i < kCount; ++i) parts[i % parts.size()].Add(i * 7919 % kCount, 1);
  KllSketch whole(kInt64, kPrecision);
  for (const KllSketch& part : parts) whole.Merge(KllSketch::Decode(part.Encode()));

  std::vector<size_t> ranks;
  for (size_t rank = 0; rank < kCount; rank += 271) ranks.push_back(rank);
  const std::vector<int64_t> keys = whole.KeysAtRanks(ranks);
  for (size_t i = 0; i < ranks.size(); ++i)
    EXPECT_NEAR(keys[i], ranks[i], 1.0 * kCount / kPrecision);
  EXPECT_EQ(keys.front(), 0);
  EXPECT_EQ(keys.back(), kCount - 1);
  EXPECT_LT(whole.Encode().size(), 10'000U);
}

}  // namespace
}  // namespace dremlin::functions
