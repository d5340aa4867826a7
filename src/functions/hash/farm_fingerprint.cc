#include "functions/hash/farm_fingerprint.h"

#include <bit>
#include <cstring>
#include <utility>

namespace dremlin::functions {
namespace {

static_assert(std::endian::native == std::endian::little);

using std::rotr;

constexpr uint64_t kPrime0 = 0xc3a5c85c97cb3127;
constexpr uint64_t kPrime1 = 0xb492b66fbe98f273;
constexpr uint64_t kPrime2 = 0x9ae16a3b2f90404f;
constexpr size_t kBlockBytes = 64;

template <typename Word = uint64_t>
uint64_t Load(const char* bytes) {
  Word word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

uint64_t ShiftMix(uint64_t value) { return value ^ (value >> 47); }

uint64_t Combine(uint64_t u, uint64_t v, uint64_t multiplier) {
  return ShiftMix((v ^ ShiftMix((u ^ v) * multiplier)) * multiplier) * multiplier;
}

uint64_t HashUpTo16(const char* bytes, size_t size) {
  const uint64_t multiplier = kPrime2 + size * 2;
  if (size >= 8) {
    const uint64_t a = Load(bytes) + kPrime2;
    const uint64_t b = Load(bytes + size - 8);
    return Combine(rotr(b, 37) * multiplier + a, (rotr(a, 25) + b) * multiplier, multiplier);
  }
  if (size >= 4) {
    return Combine(size + (Load<uint32_t>(bytes) << 3), Load<uint32_t>(bytes + size - 4),
                   multiplier);
  }
  if (size == 0) return kPrime2;
  const uint64_t y = Load<uint8_t>(bytes) + (Load<uint8_t>(bytes + size / 2) << 8);
  const uint64_t z = size + (Load<uint8_t>(bytes + size - 1) << 2);
  return ShiftMix(y * kPrime2 ^ z * kPrime0) * kPrime2;
}

uint64_t HashUpTo64(const char* bytes, size_t size) {
  const bool is_short = size <= 32;
  const uint64_t multiplier = kPrime2 + size * 2;
  const uint64_t a = Load(bytes) * (is_short ? kPrime1 : kPrime2);
  const uint64_t b = Load(bytes + 8);
  const uint64_t c = Load(bytes + size - 8) * multiplier;
  const uint64_t d = Load(bytes + size - 16) * kPrime2;
  const uint64_t y = rotr(a + b, 43) + rotr(c, 30) + d;
  const uint64_t z = Combine(y, a + rotr(b + kPrime2, 18) + c, multiplier);
  if (is_short) return z;
  const uint64_t e = Load(bytes + 16) * multiplier;
  const uint64_t f = Load(bytes + 24);
  const uint64_t g = (y + Load(bytes + size - 32)) * multiplier;
  const uint64_t h = (z + Load(bytes + size - 24)) * multiplier;
  return Combine(rotr(e + f, 43) + rotr(g, 30) + h, e + rotr(f + a, 18) + g, multiplier);
}

struct Lane {
  uint64_t first = 0;
  uint64_t second = 0;
};

Lane HashHalfBlock(const char* bytes, uint64_t a, uint64_t b) {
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

uint64_t HashBlocks(const char* bytes, size_t size) {
  constexpr uint64_t kSeed = 81;
  BlockState state{.x = kSeed * kPrime2 + Load(bytes), .y = kSeed * kPrime1 + 113};
  state.z = ShiftMix(state.y * kPrime2 + 113) * kPrime2;
  for (size_t at = 0; at + kBlockBytes < size; at += kBlockBytes) {
    state.Absorb(bytes + at, kPrime1, 1);
  }
  // The last block overlaps the one before it.
  const uint64_t multiplier = kPrime1 + ((state.z & 0xff) << 1);
  state.w.first += (size - 1) % kBlockBytes;
  state.v.first += state.w.first;
  state.w.first += state.v.first;
  state.Absorb(bytes + size - kBlockBytes, multiplier, 9);
  return Combine(
      Combine(state.v.first, state.w.first, multiplier) + ShiftMix(state.y) * kPrime0 + state.z,
      Combine(state.v.second, state.w.second, multiplier) + state.x, multiplier);
}

}  // namespace

int64_t FarmFingerprint(std::string_view bytes) noexcept {
  const size_t size = bytes.size();
  const auto hash = size <= 16 ? HashUpTo16 : size <= kBlockBytes ? HashUpTo64 : HashBlocks;
  return static_cast<int64_t>(hash(bytes.data(), size));
}

}  // namespace dremlin::functions
