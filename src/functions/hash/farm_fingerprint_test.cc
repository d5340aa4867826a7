#include "functions/hash/farm_fingerprint.h"

#include <gtest/gtest.h>

namespace dremlin::functions {
namespace {

// The values come from the FarmHash library. The sizes lie on both sides of each change of method.
TEST(FarmFingerprint, AgreesWithTheLibrary) {
  const std::map<size_t, int64_t> expected = {
      {0, -7286425919675154353},   {1, -5528939962900187677},  {3, 3268219959478574187},
      {4, 8899178591127745170},    {7, -1358250317170328822},  {8, -7803283539646404576},
      {16, -822290208878622370},   {17, 2237273621417572890},  {32, -7622660347749393988},
      {33, 8045080651094301868},   {64, -2297228965523917154}, {65, 2768067016444695309},
      {128, -7965615431543156339}, {129, 1060550032972533880}, {300, 7893790802151464326}};
  for (const auto& [size, fingerprint] : expected) {
    std::string bytes;
    for (size_t i = 0; i < size; ++i) bytes += static_cast<char>('a' + i * 7 % 26);
    EXPECT_EQ(FarmFingerprint(bytes), fingerprint) << size << " bytes";
  }
}

}  // namespace
}  // namespace dremlin::functions
