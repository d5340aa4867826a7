#include "functions/aggregate/sketch_hash.h"

namespace dremlin::functions {
namespace {

// The expected values are what Guava's Hashing.fingerprint2011() gives.
TEST(SketchHash, IsFingerprint2011AtEachLength) {
  const std::vector<std::pair<size_t, uint64_t>> expected{
      {0, 0x23AD7C904AA665E3},   {5, 0xE8828ADDAD3FBF30},  {8, 0xE6EC4D87D2C9155E},
      {32, 0xF4BAA01146F6E9BC},  {33, 0x37E41E8655CC6567}, {36, 0xDD2222B14B4BA275},
      {64, 0xA1160A0F656C948F},  {65, 0x3419A73EB8CAADBD}, {128, 0x2082224698C89ED6},
      {129, 0x69784A431EE8B71E}, {300, 0xF364D007C9A02713}};
  for (const auto& [size, hash] : expected) {
    std::string value;
    for (size_t i = 0; i < size; ++i) value += static_cast<char>(i * 37 + 11);
    EXPECT_EQ(SketchHash(value), hash) << size;
  }
}

}  // namespace
}  // namespace dremlin::functions
