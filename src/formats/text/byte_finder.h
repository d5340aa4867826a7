// Finds the bytes that give text its structure, 64 at a time.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace dremlin::formats {

// Gives the position of each byte of a text that is one of four, in order.
class ByteFinder {
 public:
  ByteFinder(std::string_view text, std::array<char, 4> wanted)
      : window_(text.data()), end_(window_ + text.size()), wanted_(wanted) {
    Load();
  }

  // The next one, or the end of the text.
  const char* Next() {
    while (hits_ == 0) {
      if (end_ - window_ <= kWidth) return end_;
      window_ += kWidth;
      Load();
    }
    const char* hit = window_ + std::countr_zero(hits_);
    hits_ &= hits_ - 1;
    return hit;
  }

 private:
  static constexpr ptrdiff_t kWidth = 64;
  using Bytes = char __attribute__((ext_vector_type(kWidth)));
  using Bits = bool __attribute__((ext_vector_type(kWidth)));

  void Load() {
    const ptrdiff_t left = end_ - window_;
    Bytes bytes{};
    if (left >= kWidth) {
      std::memcpy(&bytes, window_, kWidth);
    } else if (left > 0) {
      std::memcpy(&bytes, window_, left);
    }
    const Bits bits = __builtin_convertvector((bytes == wanted_[0]) | (bytes == wanted_[1]) |
                                                  (bytes == wanted_[2]) | (bytes == wanted_[3]),
                                              Bits);
    std::memcpy(&hits_, &bits, sizeof hits_);
    if (left < kWidth) hits_ &= (uint64_t{1} << left) - 1;
  }

  const char* window_;
  const char* end_;
  std::array<char, 4> wanted_;
  uint64_t hits_ = 0;
};

}  // namespace dremlin::formats
