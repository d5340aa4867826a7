#include "types/json_cursor.h"

#include <bit>
#include <cstring>

#include "base/encoding.h"
#include "base/limits.h"

namespace dremlin {

bool JsonCursor::Descend() {
  too_deep_ = ++depth_ > limits::kMaxJsonDepth;
  return !too_deep_;
}

// Stops at the quote, a backslash or a control character, testing eight bytes at a time.
void JsonCursor::SkipPlainCharacters(char quote) {
  constexpr uint64_t kOnes = 0x0101010101010101;
  const auto below = [](uint64_t word, uint64_t bound) {
    return (word - kOnes * bound) & ~word & kOnes * 0x80;
  };
  for (uint64_t word = 0; end_ - at_ >= 8; at_ += 8) {
    std::memcpy(&word, at_, sizeof word);
    const uint64_t stops =
        below(word ^ kOnes * quote, 1) | below(word ^ kOnes * '\\', 1) | below(word, ' ');
    if (stops != 0) {
      at_ += std::countr_zero(stops) / 8;
      return;
    }
  }
  while (at_ != end_ && *at_ != quote && *at_ != '\\' && static_cast<uint8_t>(*at_) >= ' ') ++at_;
}

std::optional<std::string_view> JsonCursor::ReadString(std::string& buffer) {
  if (!AtString()) return std::nullopt;
  const char quote = *at_++;
  const char* start = at_;
  SkipPlainCharacters(quote);
  if (at_ != end_ && *at_ == quote) return std::string_view(start, at_++);

  buffer.assign(start, at_);
  while (at_ != end_) {
    const char stop = *at_++;
    if (stop == quote) return buffer;
    if (stop == '\\') {
      const auto character = ReadEscape();
      if (!character) break;
      AppendUtf8(buffer, *character);
    } else {
      if (!lenient_) break;
      buffer += stop;
    }
    start = at_;
    SkipPlainCharacters(quote);
    buffer.append(start, at_);
  }
  return std::nullopt;
}

std::optional<char32_t> JsonCursor::ReadEscape() {
  constexpr std::string_view kLetters = "\"\\/bfnrt";
  constexpr std::string_view kMeanings = "\"\\/\b\f\n\r\t";
  if (at_ == end_) return std::nullopt;
  const char letter = *at_++;
  if (letter == 'u') return ReadUnicodeEscape();
  if (const size_t index = kLetters.find(letter); index != std::string_view::npos) {
    return kMeanings[index];
  }
  if (!lenient_ || static_cast<uint8_t>(letter) >= 0x80) return std::nullopt;
  if (letter == 'x') return ReadHexDigits(2);
  return letter == 'v' ? '\v' : letter;
}

std::optional<char32_t> JsonCursor::ReadUnicodeEscape() {
  const auto first = ReadHexDigits(4);
  if (!first || *first < 0xD800 || *first > 0xDFFF) return first;
  const char* after_first = at_;
  if (*first < 0xDC00 && std::string_view(at_, end_).starts_with("\\u")) {
    at_ += 2;
    const auto second = ReadHexDigits(4);
    if (second >= 0xDC00U && second <= 0xDFFFU) {
      return 0x10000 + ((*first - 0xD800) << 10) + (*second - 0xDC00);
    }
  }
  at_ = after_first;
  return lenient_ ? std::optional<char32_t>(0xFFFD) : std::nullopt;
}

std::optional<char32_t> JsonCursor::ReadHexDigits(int count) {
  char32_t value = 0;
  for (; count > 0; --count, ++at_) {
    if (at_ == end_ || HexDigitValue(*at_) < 0) return std::nullopt;
    value = value * 16 + HexDigitValue(*at_);
  }
  return value;
}

bool JsonCursor::SkipDigits() {
  const char* start = at_;
  while (at_ != end_ && IsDigit(*at_)) ++at_;
  return at_ != start;
}

bool JsonCursor::SkipNumber() {
  const auto skip = [this](char one, char other) {
    const bool found = at_ != end_ && (*at_ == one || *at_ == other);
    at_ += found ? 1 : 0;
    return found;
  };
  skip('-', '-');
  if (skip('0', '0') ? SkipDigits() : !SkipDigits()) return false;
  if (skip('.', '.') && !SkipDigits()) return false;
  if (!skip('e', 'E')) return true;
  skip('+', '-');
  return SkipDigits();
}

std::optional<std::string_view> JsonCursor::ReadWord() {
  const char first = Peek();
  const char* start = at_;
  if (IsLetter(first)) {
    const std::string_view word = first == 't' ? "true" : first == 'f' ? "false" : "null";
    if (!std::string_view(at_, end_).starts_with(word)) return std::nullopt;
    at_ += word.size();
  } else if (!SkipNumber()) {
    return std::nullopt;
  }
  return std::string_view(start, at_);
}

bool JsonCursor::SkipValue() {
  switch (Peek()) {
    case '{':
      return ForEach('{', '}', [this] { return ReadString(skipped_) && Take(':') && SkipValue(); });
    case '[':
      return ForEachElement([this] { return SkipValue(); });
    case '"':
    case '\'':
      return ReadString(skipped_).has_value();
    default:
      return ReadWord().has_value();
  }
}

std::optional<std::string_view> JsonCursor::ReadValue() {
  Peek();
  const char* start = at_;
  if (!SkipValue()) return std::nullopt;
  return std::string_view(start, at_);
}

}  // namespace dremlin
