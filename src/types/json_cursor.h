// Walks JSON text in place, without building a tree.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "base/ascii.h"
#include "base/limits.h"

namespace dremlin {

// kLenient is how BigQuery reads JSON that is held in a STRING: it also takes single quotes, raw
// control characters, unknown escapes and trailing commas.
enum class JsonSyntax { kStrict, kLenient };

// Each reading method fails, by false or nothing, where the text is malformed or nests too deep.
class JsonCursor {
 public:
  explicit JsonCursor(std::string_view text, JsonSyntax syntax = JsonSyntax::kStrict)
      : at_(text.data()), end_(at_ + text.size()), lenient_(syntax == JsonSyntax::kLenient) {}

  // The next character that is not white space, or 0 at the end.
  char Peek() { return PeekAt(at_); }
  bool AtEnd() { return Peek() == 0 && at_ == end_; }
  bool AtString() { return Peek() == '"' || (lenient_ && Peek() == '\''); }
  bool too_deep() const { return too_deep_; }

  // The string's content. It lies in `buffer` if it had escapes, and in the text otherwise.
  [[gnu::always_inline]] std::optional<std::string_view> ReadString(std::string& buffer) {
    if (!AtString()) return std::nullopt;
    const char* start = at_ + 1;
    const char* stop = SkipPlainCharacters(start, *at_);
    if (stop == end_ || *stop != *at_) return ReadEscapedString(buffer);
    at_ = stop + 1;
    return std::string_view(start, stop);
  }
  // A number, true, false or null, as written.
  std::optional<std::string_view> ReadWord();
  // Any value, as written.
  std::optional<std::string_view> ReadValue() {
    Peek();
    return ReadUpTo(SkipValue(at_));
  }

  // These walk an object or an array. `visit` must read one value and return true, or return false
  // to stop the walk, which then returns false too.
  template <typename Visit>
  bool ForEachMember(Visit visit) {
    std::string buffer;
    return ForEach('{', '}', [&] {
      const auto key = ReadString(buffer);
      return key && Take(':') && visit(*key);
    });
  }
  template <typename Visit>
  bool ForEachElement(Visit visit) {
    return ForEach('[', ']', visit);
  }

 private:
  static bool IsBlank(char c) { return c == ' ' || c == '\n' || c == '\t' || c == '\r'; }

  char PeekAt(const char*& at) const {
    if (at != end_ && *at > ' ') [[likely]]
      return *at;
    while (at != end_ && IsBlank(*at)) ++at;
    return at == end_ ? '\0' : *at;
  }

  // Stops at the quote, a backslash or a control character.
  [[gnu::always_inline]] const char* SkipPlainCharacters(const char* at, char quote) const {
    // Keys repeat from row to row, so predicted branches find the end of a short one soonest.
    if (end_ - at >= 8) {
#pragma unroll
      for (int i = 0; i < 8; ++i, ++at) {
        if (*at == quote) return at;
        if (*at == '\\' || *at < ' ') [[unlikely]]
          break;
      }
    }
    using Bytes = uint8_t __attribute__((ext_vector_type(16)));
    using Bits = bool __attribute__((ext_vector_type(16)));
    for (Bytes bytes; end_ - at >= 16; at += 16) {
      std::memcpy(&bytes, at, sizeof bytes);
      const auto stops = (bytes == static_cast<uint8_t>(quote)) | (bytes == '\\') | (bytes < ' ');
      const auto mask = std::bit_cast<uint16_t>(__builtin_convertvector(stops, Bits));
      if (mask != 0) return at + std::countr_zero(mask);
    }
    while (at != end_ && *at != quote && *at != '\\' && static_cast<uint8_t>(*at) >= ' ') ++at;
    return at;
  }

  std::optional<std::string_view> ReadUpTo(const char* stop) {
    if (stop == nullptr) return std::nullopt;
    return std::string_view(std::exchange(at_, stop), stop);
  }

  bool Take(char expected) {
    if (Peek() != expected) return false;
    ++at_;
    return true;
  }

  template <typename Visit>
  bool ForEach(char open, char close, Visit visit) {
    if (!Take(open) || !Descend()) return false;
    for (bool may_close = true; !(may_close && Take(close)); may_close = lenient_) {
      if (!visit()) return false;
      if (Take(close)) break;
      if (!Take(',')) return false;
    }
    --depth_;
    return true;
  }

  bool Descend() {
    too_deep_ = ++depth_ > limits::kMaxJsonDepth;
    return !too_deep_;
  }

  // Each returns the end of what starts at `at`, or null. Skipping is most of an extraction, so
  // these keep the position in a register.
  const char* SkipValue(const char* at);
  const char* SkipContainer(const char* at);
  const char* SkipString(const char* at);
  const char* SkipWord(const char* at) const;

  std::optional<std::string_view> ReadEscapedString(std::string& buffer);
  std::optional<char32_t> ReadEscape();
  std::optional<char32_t> ReadUnicodeEscape();
  std::optional<char32_t> ReadHexDigits(int count);

  const char* at_;
  const char* end_;
  bool lenient_;
  bool too_deep_ = false;
  int depth_ = 0;
};

// Whether a word that ReadWord returned is a number.
constexpr bool IsJsonNumber(std::string_view word) { return word[0] == '-' || IsDigit(word[0]); }

}  // namespace dremlin
