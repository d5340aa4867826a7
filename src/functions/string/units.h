// What positions and lengths count: the characters of a STRING or the bytes of a BYTES. A function
// that exists for both types is one template over these.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

#include "base/encoding.h"
#include "types/type.h"

namespace dremlin::functions {

inline bool IsAscii(std::string_view text) {
  unsigned char bits = 0;
  for (const unsigned char byte : text) bits |= byte;
  return bits < 0x80;
}

// The text must be valid UTF-8, as every STRING is.
struct Characters {
  static constexpr TypeKind kType = kString;

  static bool IsContinuation(char byte) { return (byte & 0xC0) == 0x80; }

  static size_t Count(std::string_view text) {
    size_t count = 0;
    for (const char byte : text) count += IsContinuation(byte) ? 0 : 1;
    return count;
  }

  // The offset of the unit that follows the one at `at`, or that comes before it.
  static size_t After(std::string_view text, size_t at) {
    return at + std::max(1, std::countl_one(static_cast<unsigned char>(text[at])));
  }
  static size_t Before(std::string_view text, size_t at) {
    do --at;
    while (at > 0 && IsContinuation(text[at]));
    return at;
  }

  // The first or last `count` units, or all if there are fewer.
  static std::string_view First(std::string_view text, size_t count) {
    if (count >= text.size()) return text;
    if (IsAscii(text.substr(0, count))) return text.substr(0, count);
    size_t end = 0;
    for (; count > 0 && end < text.size(); --count) end = After(text, end);
    return text.substr(0, end);
  }
  static std::string_view Last(std::string_view text, size_t count) {
    if (count >= text.size()) return text;
    size_t begin = text.size();
    for (; count > 0 && begin > 0; --count) begin = Before(text, begin);
    return text.substr(begin);
  }

  // Returns the unit at `at`, and moves past it.
  static char32_t Read(std::string_view text, size_t& at) {
    const auto lead = static_cast<unsigned char>(text[at++]);
    if (lead < 0x80) return lead;
    char32_t code = lead & (0x7F >> std::countl_one(lead));
    while (at < text.size() && IsContinuation(text[at])) code = code << 6 | (text[at++] & 0x3F);
    return code;
  }
  static void Append(std::string& out, char32_t code) {
    code < 0x80 ? out.push_back(static_cast<char>(code)) : AppendUtf8(out, code);
  }
};

struct Bytes {
  static constexpr TypeKind kType = kBytes;

  static size_t Count(std::string_view bytes) { return bytes.size(); }
  static size_t After(std::string_view /*bytes*/, size_t at) { return at + 1; }
  static size_t Before(std::string_view /*bytes*/, size_t at) { return at - 1; }
  static std::string_view First(std::string_view bytes, size_t count) {
    return bytes.substr(0, count);
  }
  static std::string_view Last(std::string_view bytes, size_t count) {
    return bytes.substr(bytes.size() - std::min(count, bytes.size()));
  }
  static char32_t Read(std::string_view bytes, size_t& at) {
    return static_cast<unsigned char>(bytes[at++]);
  }
  static void Append(std::string& out, char32_t code) { out.push_back(static_cast<char>(code)); }
};

// What is left after the first `count` units.
template <typename Units>
std::string_view WithoutFirst(std::string_view text, size_t count) {
  return text.substr(Units::First(text, count).size());
}

template <typename Units>
std::u32string CodesOf(std::string_view text) {
  std::u32string codes;
  for (size_t at = 0; at < text.size();) codes += Units::Read(text, at);
  return codes;
}

// A range of byte offsets.
struct Span {
  size_t begin;
  size_t end;
};

// Calls `declare` with Characters and then with Bytes.
template <typename Declare>
void ForStringAndBytes(Declare declare) {
  declare(Characters{});
  declare(Bytes{});
}

}  // namespace dremlin::functions
