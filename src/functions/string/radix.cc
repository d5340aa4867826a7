#include "functions/string/radix.h"

#include <cstdint>

#include "base/ascii.h"

namespace dremlin::functions {
namespace {

constexpr int kByteBits = 8;
constexpr int kBase32Bits = 5;
constexpr size_t kBase32GroupDigits = 8;
constexpr std::string_view kBase32Digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567";

// Takes bits in groups of one width and gives them out in groups of another.
class BitQueue {
 public:
  void Push(uint32_t value, int width) {
    bits_ = bits_ << width | value;
    size_ += width;
  }
  uint32_t Pop(int width) {
    size_ -= width;
    return bits_ >> size_ & ((1U << width) - 1);
  }
  int size() const { return size_; }

 private:
  uint32_t bits_ = 0;
  int size_ = 0;
};

int BitsMissing(size_t bits, int group) { return static_cast<int>((group - bits % group) % group); }

}  // namespace

void AppendDigits(std::string& out, std::string_view bytes, int bits_per_digit) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  BitQueue queue;
  queue.Push(0, BitsMissing(bytes.size() * kByteBits, bits_per_digit));
  for (const unsigned char byte : bytes) {
    queue.Push(byte, kByteBits);
    while (queue.size() >= bits_per_digit) out += kDigits[queue.Pop(bits_per_digit)];
  }
}

bool AppendFromDigits(std::string& out, std::string_view digits, int bits_per_digit) {
  const size_t start = out.size();
  const size_t bits = digits.size() * bits_per_digit;
  BitQueue queue;
  queue.Push(0, BitsMissing(bits, kByteBits));
  for (const char digit : digits) {
    const int value = HexDigitValue(digit);
    if (value < 0 || value >= 1 << bits_per_digit) return false;
    queue.Push(value, bits_per_digit);
    if (queue.size() >= kByteBits) out += static_cast<char>(queue.Pop(kByteBits));
  }
  // Octal digits can reach past the first byte, and those spare bits make no byte of their own.
  const auto spare = static_cast<int>(bits % kByteBits);
  if (spare > 0 && spare < bits_per_digit && out[start] == 0) out.erase(start, 1);
  return true;
}

void AppendBase32(std::string& out, std::string_view bytes) {
  const size_t start = out.size();
  BitQueue queue;
  for (size_t i = 0; i < bytes.size(); ++i) {
    queue.Push(static_cast<unsigned char>(bytes[i]), kByteBits);
    if (i + 1 == bytes.size()) queue.Push(0, BitsMissing(queue.size(), kBase32Bits));
    while (queue.size() >= kBase32Bits) out += kBase32Digits[queue.Pop(kBase32Bits)];
  }
  while ((out.size() - start) % kBase32GroupDigits != 0) out += '=';
}

bool AppendFromBase32(std::string& out, std::string_view text) {
  const std::string_view digits = text.substr(0, text.find_last_not_of('=') + 1);
  const size_t padding = text.size() - digits.size();
  if (padding > 0 && (padding >= kBase32GroupDigits || text.size() % kBase32GroupDigits != 0)) {
    return false;
  }
  BitQueue queue;
  for (const char digit : digits) {
    const size_t value = kBase32Digits.find(ToUpper(digit));
    if (value == std::string_view::npos) return false;
    queue.Push(value, kBase32Bits);
    if (queue.size() >= kByteBits) out += static_cast<char>(queue.Pop(kByteBits));
  }
  return queue.size() < kBase32Bits;
}

}  // namespace dremlin::functions
