#include "functions/aggregate/sketch_hash.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace dremlin::functions {
namespace {

using std::rotr;

constexpr uint64_t kPrime0 = 0xA5B8'5C5E'198E'D849;
constexpr uint64_t kPrime1 = 0x8D58'AC26'AFE1'2E47;
constexpr uint64_t kPrime2 = 0xC47B'6E9E'3A97'0ED3;
constexpr uint64_t kMultiplier = 0xC6A4'A793'5BD1'E995;

struct Lanes {
  uint64_t fast;
  uint64_t slow;
};

uint64_t WordAt(std::string_view bytes, size_t offset) {
  uint64_t word = 0;
  std::memcpy(&word, bytes.data() + offset, std::min(sizeof word, bytes.size() - offset));
  return word;
}

uint64_t Folded(uint64_t word) { return word ^ word >> 47; }
uint64_t Stirred(uint64_t word) { return Folded(word) * kMultiplier; }

uint64_t Combined(uint64_t a, uint64_t b) {
  return Stirred((a ^ Folded((a ^ b) * kMultiplier)) * kMultiplier);
}

// MurmurHash64A.
uint64_t HashUpTo32(std::string_view value) {
  uint64_t hash = kPrime0 ^ kPrime1 ^ kPrime2 ^ value.size() * kMultiplier;
  for (size_t offset = 0; offset < value.size(); offset += 8) {
    const uint64_t word = WordAt(value, offset);
    hash = (hash ^ (offset + 8 <= value.size() ? Stirred(word * kMultiplier) : word)) * kMultiplier;
  }
  return Folded(Stirred(hash));
}

uint64_t HashUpTo64(std::string_view value) {
  const auto half = [&](size_t start, uint64_t seed) -> Lanes {
    const uint64_t one = seed + WordAt(value, start);
    const uint64_t two = one + WordAt(value, start + 8);
    const uint64_t three = two + WordAt(value, start + 16);
    const uint64_t last = WordAt(value, start + 24);
    return {three + last, rotr(one + last, 52) + rotr(one, 37) + rotr(two, 7) + rotr(three, 31)};
  };
  const size_t size = value.size();
  const Lanes front = half(0, (size + WordAt(value, size - 16)) * kPrime0);
  const Lanes back = half(size - 32, WordAt(value, 16));
  const uint64_t mixed =
      Folded((front.fast + back.slow) * kPrime2 + (back.fast + front.slow) * kPrime0);
  return Folded(mixed * kPrime0 + front.slow) * kPrime2;
}

uint64_t HashLonger(std::string_view value) {
  const auto absorb = [&](size_t start, Lanes seeds) -> Lanes {
    const uint64_t one = seeds.fast + WordAt(value, start);
    const uint64_t three = one + WordAt(value, start + 8) + WordAt(value, start + 16);
    const uint64_t last = WordAt(value, start + 24);
    return {three + last, rotr(seeds.slow + one + last, 51) + rotr(three, 23) + one};
  };
  const size_t size = value.size();
  uint64_t y = WordAt(value, size - 16) ^ kPrime1;
  Lanes front = absorb(size - 64, {size, y});
  Lanes back = absorb(size - 32, {size * kPrime1, kPrime0});
  uint64_t z = (WordAt(value, size - 56) ^ kPrime0) + Folded(front.slow) * kPrime1;
  uint64_t x = rotr(z + WordAt(value, 0), 39) * kPrime1;
  y = rotr(y, 33) * kPrime1;
  for (size_t block = 0; block + 64 < size; block += 64) {
    x = rotr(x + y + front.fast + WordAt(value, block + 16), 37) * kPrime1 ^ back.slow;
    y = rotr(y + front.slow + WordAt(value, block + 48), 42) * kPrime1 ^ front.fast;
    z = rotr(z ^ back.fast, 33);
    front = absorb(block, {front.slow * kPrime1, x + back.fast});
    back = absorb(block + 32, {z + back.slow, y});
    std::swap(x, z);
  }
  return Combined(Combined(front.fast, back.fast) + Folded(y) * kPrime1 + z,
                  Combined(front.slow, back.slow) + x);
}

}  // namespace

uint64_t SketchHash(std::string_view value) {
  const size_t size = value.size();
  const uint64_t hash =
      size <= 32 ? HashUpTo32(value) : (size <= 64 ? HashUpTo64(value) : HashLonger(value));
  return Combined(hash + (size > 8 ? WordAt(value, size - 8) : kPrime0),
                  size >= 8 ? WordAt(value, 0) : kPrime0);
}

}  // namespace dremlin::functions
