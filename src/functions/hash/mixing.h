// The steps that CityHash and its successor FarmHash share.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <utility>

namespace dremlin::functions::mixing {

static_assert(std::endian::native == std::endian::little);

using std::rotr;

inline constexpr uint64_t kPrime0 = 0xc3a5c85c97cb3127;
inline constexpr uint64_t kPrime1 = 0xb492b66fbe98f273;
inline constexpr uint64_t kPrime2 = 0x9ae16a3b2f90404f;
inline constexpr size_t kBlockBytes = 64;

template <typename Word = uint64_t>
uint64_t Load(const char* bytes) {
  Word word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

inline uint64_t ShiftMix(uint64_t value) { return value ^ (value >> 47); }

inline uint64_t Combine(uint64_t u, uint64_t v, uint64_t multiplier) {
  return ShiftMix((v ^ ShiftMix((u ^ v) * multiplier)) * multiplier) * multiplier;
}

inline uint64_t HashUpTo3(const char* bytes, size_t size, uint64_t prime) {
  const uint64_t y = Load<uint8_t>(bytes) + (Load<uint8_t>(bytes + size / 2) << 8);
  const uint64_t z = size + (Load<uint8_t>(bytes + size - 1) << 2);
  return ShiftMix(y * kPrime2 ^ z * prime) * kPrime2;
}

struct Lane {
  uint64_t first = 0;
  uint64_t second = 0;
};

inline Lane HashHalfBlock(const char* bytes, uint64_t a, uint64_t b) {
  const uint64_t last = Load(bytes + 24);
  const uint64_t start = a + Load(bytes);
  const uint64_t sum = start + Load(bytes + 8) + Load(bytes + 16);
  return {sum + last, rotr(b + start + last, 21) + rotr(sum, 44) + start};
}

struct BlockState {
  void Absorb(const char* block, uint64_t multiplier, uint64_t weight) {
    x = rotr(x + y + v.first + Load(block + 8), 37) * multiplier;
    y = rotr(y + v.second + Load(block + 48), 42) * multiplier;
    x ^= w.second * weight;
    y += v.first * weight + Load(block + 40);
    z = rotr(z + w.first, 33) * multiplier;
    v = HashHalfBlock(block, v.second * multiplier, x + w.first);
    w = HashHalfBlock(block + 32, z + w.second, y + Load(block + 16));
    std::swap(z, x);
  }

  uint64_t x;
  uint64_t y;
  uint64_t z;
  Lane v;
  Lane w;
};

}  // namespace dremlin::functions::mixing
