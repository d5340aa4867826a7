#include "sql/syntax/escapes.h"

#include <charconv>

#include "base/encoding.h"

namespace dremlin::sql {
namespace {

constexpr std::string_view kEscapeLetters = "abfnrtv\\?\"'`";
constexpr std::string_view kEscapedCharacters = "\a\b\f\n\r\t\v\\?\"'`";

// Appends what the escape at the start of `text` stands for, and returns its length.
size_t AppendEscape(std::string& out, std::string_view text, bool is_bytes, Position position) {
  const char letter = text[1];
  if (const size_t index = kEscapeLetters.find(letter); index != std::string_view::npos) {
    out += kEscapedCharacters[index];
    return 2;
  }
  const bool is_octal = letter >= '0' && letter <= '3';
  const bool is_unicode = letter == 'u' || letter == 'U';
  const size_t length = is_unicode ? (letter == 'u' ? 6 : 10) : 4;
  const auto illegal = [&](size_t shown, std::string_view why) {
    const std::string_view escape = text.substr(0, shown);
    return error::At(position, "Syntax error: Illegal escape sequence: {}{}", why,
                     IsValidUtf8(escape) ? escape : "\\");
  };
  if (!is_octal && !is_unicode && letter != 'x' && letter != 'X') throw illegal(2, "");
  if (is_unicode && is_bytes)
    throw illegal(2, "Unicode escapes cannot be used in bytes literals: ");

  const std::string_view digits = text.substr(0, length).substr(is_octal ? 1 : 2);
  uint32_t code = 0;
  const auto parsed = std::from_chars(digits.begin(), digits.end(), code, is_octal ? 8 : 16);
  if (text.size() < length || parsed.ptr != digits.end()) throw illegal(length, "Too few digits: ");
  if (code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF)) {
    throw illegal(length, "Not a Unicode character: ");
  }
  is_bytes ? out.push_back(static_cast<char>(code)) : AppendUtf8(out, code);
  return length;
}

}  // namespace

std::string Unescape(std::string_view text, bool is_bytes, Position position) {
  std::string out;
  out.reserve(text.size());
  while (!text.empty()) {
    if (text[0] == '\\') {
      text.remove_prefix(AppendEscape(out, text, is_bytes, position));
    } else {
      // Every kind of line end reads as a line feed.
      out += text[0] == '\r' ? '\n' : text[0];
      text.remove_prefix(text.starts_with("\r\n") ? 2 : 1);
    }
  }
  return out;
}

}  // namespace dremlin::sql
