#include "functions/hash/city_hash.h"

#include <gtest/gtest.h>

namespace dremlin::functions {
namespace {

// The values come from CityHash 1.0.3. The sizes lie on both sides of each change of method.
TEST(CityHash, AgreesWithTheLibrary) {
  const std::map<size_t, int64_t> expected = {
      {0, -7286425919675154353},   {1, 2603192927274642682},    {3, -9119932143840120715},
      {4, -4174798306309386513},   {8, -2228530816652713527},   {9, 4918638456089231642},
      {16, -6162908110171648498},  {17, 8099677216467987132},   {32, 8743296266067237776},
      {33, 479772079190785112},    {64, 1854395591480767239},   {65, 4541235043224186942},
      {128, -6015574140491706789}, {129, -1014836081960722359}, {300, 6775110218736001855}};
  for (const auto& [size, hash] : expected) {
    std::string bytes;
    for (size_t i = 0; i < size; ++i) bytes += static_cast<char>('a' + i * 7 % 26);
    EXPECT_EQ(CityHash(bytes), hash) << size << " bytes";
  }
}

}  // namespace
}  // namespace dremlin::functions
