#include "formats/cells/typed_number.h"

#include <unicode/uchar.h>

#include "base/ascii.h"
#include "formats/text/unicode.h"
#include "types/number_text.h"

namespace dremlin::formats {
namespace {

// Gives digits, signs and spaces of other widths and scripts their ASCII form, and '?' to the rest.
std::string AsciiForm(std::string_view text) {
  constexpr char32_t kFullWidthOffset = U'！' - U'!';
  std::string ascii;
  while (!text.empty()) {
    const char32_t character = TakeCodePoint(text);
    if (character < 0x80) {
      ascii += static_cast<char>(character);
    } else if (character >= U'！' && character <= U'～') {
      ascii += static_cast<char>(character - kFullWidthOffset);
    } else if (character == U'−' || character == U'–') {
      ascii += '-';
    } else if (character == U'’') {
      ascii += '\'';
    } else {
      ascii += u_isUWhiteSpace(static_cast<UChar32>(character)) ? ' ' : '?';
    }
  }
  return ascii;
}

bool TakeMinus(std::string_view& text) {
  if (text.size() < 2) return false;
  if (text.front() == '(' && text.back() == ')') {
    text = text.substr(1, text.size() - 2);
  } else if (text.front() == '-') {
    text.remove_prefix(1);
  } else if (text.back() == '-') {
    text.remove_suffix(1);
  } else {
    if (text.front() == '+') text.remove_prefix(1);
    return false;
  }
  return true;
}

size_t TakeDigits(std::string_view& text, std::string& out) {
  const size_t count = std::ranges::find_if_not(text, IsDigit) - text.begin();
  out += text.substr(0, count);
  text.remove_prefix(count);
  return count;
}

// Groups have three digits, or two before the last as in India.
bool TakeGroups(std::string_view& text, char group_mark, std::string& out) {
  size_t digits = 0;
  while (text.starts_with(group_mark)) {
    text.remove_prefix(1);
    digits = TakeDigits(text, out);
    if (digits != 3 && (digits != 2 || group_mark != ',')) return false;
  }
  return digits == 3;
}

}  // namespace

std::optional<std::string> PlainNumber(std::string_view text, char decimal_mark) {
  constexpr size_t kMaxBytes = 200;
  if (text.size() > kMaxBytes) return std::nullopt;
  const std::string ascii = AsciiForm(text);
  std::string_view rest = TrimSpace(ascii);
  std::string plain = TakeMinus(rest) ? "-" : "";

  const bool starts_with_zero = rest.starts_with('0');
  size_t digits = TakeDigits(rest, plain);
  const char next = rest.empty() ? '\0' : rest.front();
  if (next == ' ' || next == '\'' || next == (decimal_mark == '.' ? ',' : '.')) {
    if (digits == 0 || digits > 3 || starts_with_zero || !TakeGroups(rest, next, plain)) {
      return std::nullopt;
    }
  }
  if (rest.starts_with(decimal_mark)) {
    rest.remove_prefix(1);
    plain += '.';
    digits += TakeDigits(rest, plain);
  }
  if (rest.size() > 1 && ToLower(rest.front()) == 'e') {
    const size_t prefix = rest[1] == '-' || rest[1] == '+' ? 2 : 1;
    plain += rest.substr(0, prefix);
    rest.remove_prefix(prefix);
    if (TakeDigits(rest, plain) == 0) return std::nullopt;
  }
  if (digits == 0 || !rest.empty()) return std::nullopt;
  return plain;
}

bool IsCode(std::string_view text) {
  const bool has_plus = text.starts_with('+');
  const std::string_view digits = text.substr(has_plus || text.starts_with('-') ? 1 : 0);
  if (digits.size() > 1 && digits[0] == '0' && (IsDigit(digits[1]) || ToLower(digits[1]) == 'x')) {
    return true;
  }
  constexpr size_t kLongestSignedNumber = 7;
  if (digits.size() <= (has_plus ? kLongestSignedNumber : std::numeric_limits<int64_t>::digits10)) {
    return false;
  }
  return std::ranges::all_of(digits, IsDigit) && (has_plus || !ParseInt64(text));
}

bool IsTooLongForFloat(std::string_view text) {
  if (text.size() <= std::numeric_limits<double>::digits10) return false;
  int64_t number = 0;
  const char* const end = text.data() + text.size();
  return std::from_chars(text.data(), end, number).ptr == end &&
         static_cast<Int128>(static_cast<double>(number)) != number;
}

bool IsNumberWithUnit(std::string_view text) {
  constexpr size_t kMaxUnitBytes = 5;
  const size_t first = text.find_first_of("0123456789");
  if (first == std::string_view::npos) return false;
  const size_t end = text.find_last_of("0123456789") + 1;
  const std::string_view before = text.substr(0, first);
  const std::string_view number = text.substr(first, end - first);
  const size_t unit_bytes = text.size() - number.size();
  const bool is_name = !before.empty() && (IsLetter(before[0]) || before[0] == '#');
  return !is_name && unit_bytes > 0 && unit_bytes <= kMaxUnitBytes &&
         (PlainNumber(number, '.') || PlainNumber(number, ','));
}

bool IsWordForNoValue(std::string_view text) {
  constexpr std::array<std::string_view, 17> kWords = {
      "n/a", "na",   "null",    "none",    "nil",   "-",      "--",    "–",     "—",
      "\\N", "#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"};
  return std::ranges::any_of(kWords, [&](auto word) { return EqualsIgnoreCase(text, word); });
}

}  // namespace dremlin::formats
