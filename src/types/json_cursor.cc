#include "types/json_cursor.h"

#include "base/encoding.h"

namespace dremlin {

std::optional<std::string_view> JsonCursor::ReadEscapedString(std::string& buffer) {
  const char quote = *at_++;
  buffer.clear();
  while (true) {
    buffer += *ReadUpTo(SkipPlainCharacters(at_, quote));
    if (at_ == end_) return std::nullopt;
    const char stop = *at_++;
    if (stop == quote) return buffer;
    const std::optional<char32_t> character =
        stop == '\\' ? ReadEscape() : std::optional<char32_t>(stop);
    if (!character || (stop != '\\' && !lenient_)) return std::nullopt;
    AppendUtf8(buffer, *character);
  }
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

[[gnu::always_inline]] inline const char* JsonCursor::SkipString(const char* at) {
  const char quote = *at++;
  while ((at = SkipPlainCharacters(at, quote)) != end_) {
    const char stop = *at++;
    if (stop == quote) [[likely]]
      return at;
    if (stop == '\\' && at != end_ && *at == '"') {
      ++at;
    } else if (stop == '\\') {
      const char* start = std::exchange(at_, at);
      if (!ReadEscape()) break;
      at = std::exchange(at_, start);
    } else if (!lenient_) {
      break;
    }
  }
  return nullptr;
}

[[gnu::always_inline]] inline const char* JsonCursor::SkipWord(const char* at) const {
  const auto skip = [&](std::string_view text) {
    if (std::cmp_less(end_ - at, text.size())) return false;
    if (std::memcmp(at, text.data(), text.size()) != 0) return false;
    at += text.size();
    return true;
  };
  const auto skip_digits = [&] {
    const char* start = at;
    while (at != end_ && IsDigit(*at)) ++at;
    return at != start;
  };
  if (at != end_ && *at > '9') return skip("true") || skip("false") || skip("null") ? at : nullptr;
  skip("-");
  if (skip("0") ? skip_digits() : !skip_digits()) return nullptr;
  if (skip(".") && !skip_digits()) return nullptr;
  if (!skip("e") && !skip("E")) return at;
  if (!skip("+")) skip("-");
  return skip_digits() ? at : nullptr;
}

const char* JsonCursor::SkipValue(const char* at) {
  const char first = PeekAt(at);
  if (first == '"' || (first == '\'' && lenient_)) return SkipString(at);
  return first == '{' || first == '[' ? SkipContainer(at) : SkipWord(at);
}

const char* JsonCursor::SkipContainer(const char* at) {
  const char close = *at++ == '{' ? '}' : ']';
  if (!Descend()) return nullptr;
  for (bool may_close = true; !(PeekAt(at) == close && may_close); may_close = lenient_, ++at) {
    if (close == '}') {
      const char quote = PeekAt(at);
      at = quote == '"' || (quote == '\'' && lenient_) ? SkipString(at) : nullptr;
      if (at == nullptr || PeekAt(at) != ':') return nullptr;
      ++at;
    }
    [[clang::always_inline]] at = SkipValue(at);
    if (at == nullptr) return nullptr;
    const char next = PeekAt(at);
    if (next == close) break;
    if (next != ',') return nullptr;
  }
  --depth_;
  return at + 1;
}

std::optional<std::string_view> JsonCursor::ReadWord() {
  Peek();
  return ReadUpTo(SkipWord(at_));
}

}  // namespace dremlin
