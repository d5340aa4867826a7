#include "functions/hash/city_hash.h"

#include "functions/hash/mixing.h"

namespace dremlin::functions {
namespace {

using namespace mixing;

constexpr uint64_t kPrime3 = 0xc949d7c7509e6557;

uint64_t Join(uint64_t u, uint64_t v) { return Combine(u, v, 0x9ddfea08eb382d69); }

uint64_t HashUpTo16(const char* bytes, size_t size) {
  if (size > 8) {
    const uint64_t last = Load(bytes + size - 8);
    return Join(Load(bytes), rotr(last + size, static_cast<int>(size))) ^ last;
  }
  if (size >= 4) return Join(size + (Load<uint32_t>(bytes) << 3), Load<uint32_t>(bytes + size - 4));
  return size == 0 ? kPrime2 : HashUpTo3(bytes, size, kPrime3);
}

uint64_t HashUpTo32(const char* bytes, size_t size) {
  const uint64_t a = Load(bytes) * kPrime1;
  const uint64_t b = Load(bytes + 8);
  const uint64_t c = Load(bytes + size - 8) * kPrime2;
  const uint64_t d = Load(bytes + size - 16) * kPrime0;
  return Join(rotr(a - b, 43) + rotr(c, 30) + d, a + rotr(b ^ kPrime3, 20) - c + size);
}

Lane HashSide(const char* bytes, uint64_t seed) {
  const uint64_t last = Load(bytes + 24);
  const uint64_t one = seed + Load(bytes);
  const uint64_t two = one + Load(bytes + 8);
  const uint64_t three = two + Load(bytes + 16);
  return {three + last, rotr(one + last, 52) + rotr(one, 37) + rotr(two, 7) + rotr(three, 31)};
}

uint64_t HashUpTo64(const char* bytes, size_t size) {
  const Lane front = HashSide(bytes, (size + Load(bytes + size - 16)) * kPrime0);
  const Lane back = HashSide(bytes + size - 32, Load(bytes + 16));
  const uint64_t mixed =
      ShiftMix((front.first + back.second) * kPrime2 + (back.first + front.second) * kPrime0);
  return ShiftMix(mixed * kPrime0 + front.second) * kPrime2;
}

// The last 64 bytes seed the state.
uint64_t HashBlocks(const char* bytes, size_t size) {
  const char* const end = bytes + size;
  BlockState state{.x = Load(end - 40),
                   .y = Load(end - 16) + Load(end - 56),
                   .z = Join(Load(end - 48) + size, Load(end - 24))};
  state.v = HashHalfBlock(end - 64, size, state.z);
  state.w = HashHalfBlock(end - 32, state.y + kPrime1, state.x);
  state.x = state.x * kPrime1 + Load(bytes);
  for (size_t at = 0; at + kBlockBytes < size; at += kBlockBytes) {
    state.Absorb(bytes + at, kPrime1, 1);
  }
  return Join(Join(state.v.first, state.w.first) + ShiftMix(state.y) * kPrime1 + state.z,
              Join(state.v.second, state.w.second) + state.x);
}

}  // namespace

int64_t CityHash(std::string_view bytes) noexcept {
  const size_t size = bytes.size();
  const auto short_hash = size <= 16 ? HashUpTo16 : HashUpTo32;
  const auto long_hash = size <= kBlockBytes ? HashUpTo64 : HashBlocks;
  return static_cast<int64_t>((size <= 32 ? short_hash : long_hash)(bytes.data(), size));
}

}  // namespace dremlin::functions
