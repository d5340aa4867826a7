#include "functions/hash/farm_fingerprint.h"

#include "functions/hash/mixing.h"

namespace dremlin::functions {
namespace {

using namespace mixing;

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
  return size == 0 ? kPrime2 : HashUpTo3(bytes, size, kPrime0);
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
