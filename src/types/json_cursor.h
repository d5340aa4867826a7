// Walks JSON text in place, without building a tree.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/ascii.h"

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
  char Peek() {
    for (; at_ != end_; ++at_) {
      if (*at_ > ' ' || !IsBlank(*at_)) return *at_;
    }
    return 0;
  }
  bool AtEnd() { return Peek() == 0 && at_ == end_; }
  bool AtString() { return Peek() == '"' || (lenient_ && Peek() == '\''); }
  bool too_deep() const { return too_deep_; }

  // The string's content. It lies in `buffer` if it had escapes, and in the text otherwise.
  std::optional<std::string_view> ReadString(std::string& buffer);
  // A number, true, false or null, as written.
  std::optional<std::string_view> ReadWord();
  // Any value, as written.
  std::optional<std::string_view> ReadValue();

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

  bool Descend();
  bool SkipValue();
  bool SkipNumber();
  bool SkipDigits();
  void SkipPlainCharacters(char quote);
  std::optional<char32_t> ReadEscape();
  std::optional<char32_t> ReadUnicodeEscape();
  std::optional<char32_t> ReadHexDigits(int count);

  const char* at_;
  const char* end_;
  bool lenient_;
  bool too_deep_ = false;
  int depth_ = 0;
  std::string skipped_;
};

// Whether a word that ReadWord returned is a number.
constexpr bool IsJsonNumber(std::string_view word) { return word[0] == '-' || IsDigit(word[0]); }

}  // namespace dremlin
