#include "types/number_text.h"

#include <charconv>
#include <cmath>

#include "base/ascii.h"
#include "types/wide_integer.h"

namespace dremlin {
namespace {

using decimal::kPowersOfTen;
using decimal::kScale;
using decimal::WideInteger;

// The most decimal digits that always fit 63 bits.
constexpr int kWordDigits = 18;

// Removes a leading sign, and says whether it was a minus.
bool TakeSign(std::string_view& text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  return negative;
}

std::string_view TakeDigits(std::string_view& text) {
  size_t count = 0;
  while (count < text.size() && IsDigit(text[count])) ++count;
  const std::string_view digits = text.substr(0, count);
  text.remove_prefix(count);
  return digits;
}

// A number in the form [sign] whole [. fraction] [e exponent].
struct DecimalText {
  bool negative = false;
  std::string_view whole;  // Without leading zeros.
  std::string_view fraction;
  int64_t exponent = 0;

  int64_t size() const { return std::ssize(whole) + std::ssize(fraction); }
  // Counts from the first digit of `whole`; there are zeros on either side.
  int DigitAt(int64_t index) const {
    if (index < 0 || index >= size()) return 0;
    return (index < std::ssize(whole) ? whole[index] : fraction[index - whole.size()]) - '0';
  }
  int64_t FirstNonzero() const {
    int64_t index = 0;
    while (index < size() && DigitAt(index) == 0) ++index;
    return index;
  }
  int64_t point() const { return std::ssize(whole) + exponent; }
};

std::optional<DecimalText> ScanDecimal(std::string_view text) {
  DecimalText number{.negative = TakeSign(text), .whole = TakeDigits(text)};
  if (text.starts_with('.')) {
    text.remove_prefix(1);
    number.fraction = TakeDigits(text);
  }
  if (number.size() == 0) return std::nullopt;
  while (number.whole.starts_with('0')) number.whole.remove_prefix(1);
  if (text.starts_with('e') || text.starts_with('E')) {
    text.remove_prefix(1);
    const bool negative = TakeSign(text);
    const std::string_view digits = TakeDigits(text);
    if (digits.empty()) return std::nullopt;
    constexpr int64_t kBeyondAnyText = int64_t{1} << 40;
    for (const char digit : digits) {
      number.exponent = std::min(number.exponent * 10 + (digit - '0'), kBeyondAnyText);
    }
    if (negative) number.exponent = -number.exponent;
  }
  if (!text.empty()) return std::nullopt;
  return number;
}

// The number times 10^scale, rounded half away from zero, unless it has too many digits.
template <typename Integer>
std::optional<Integer> Scaled(const DecimalText& number, int scale, int max_digits) {
  int64_t index = number.FirstNonzero();
  if (index == number.size()) return Integer(0);
  const int64_t end = number.point() + scale;
  if (end - index > max_digits) return std::nullopt;
  Integer scaled = 0;
  while (index < end) {
    const int64_t count = std::min<int64_t>(end - index, kWordDigits);
    int64_t word = 0;
    for (int64_t i = 0; i < count; ++i) word = word * 10 + number.DigitAt(index++);
    scaled = scaled * static_cast<int64_t>(kPowersOfTen[count]) + word;
  }
  if (number.DigitAt(end) >= 5) ++scaled;
  return number.negative ? -scaled : scaled;
}

template <typename Integer>
void AppendScaled(std::string& out, Integer scaled, int scale) {
  if (scaled < 0) {
    out += '-';
    scaled = -scaled;
  }
  constexpr auto kWord = static_cast<int64_t>(kPowersOfTen[kWordDigits]);
  std::array<char, size_t{5} * kWordDigits> digits{};
  digits.fill('0');
  char* const point = digits.end() - scale;
  char* begin = point - 1;
  for (char* word_end = digits.end(); scaled != 0; word_end -= kWordDigits) {
    const Integer rest = scaled < kWord ? Integer(0) : scaled / kWord;
    char* digit = word_end;
    for (auto word = static_cast<uint64_t>(scaled - rest * kWord); word != 0; word /= 10) {
      *--digit = static_cast<char>('0' + word % 10);
    }
    begin = std::min(begin, digit);
    scaled = rest;
  }
  char* end = digits.end();
  while (end > point && end[-1] == '0') --end;
  out.append(begin, point);
  if (end > point) out.append(1, '.').append(point, end);
}

}  // namespace

Checked<int64_t> ParseInt64(std::string_view text) {
  std::string_view digits = TrimSpace(text);
  const bool negative = TakeSign(digits);
  const bool hexadecimal = digits.size() > 2 && digits[0] == '0' && ToLower(digits[1]) == 'x';
  if (hexadecimal) digits.remove_prefix(2);
  uint64_t magnitude = 0;
  const auto [end, failure] = hexadecimal
                                  ? std::from_chars(digits.begin(), digits.end(), magnitude, 16)
                                  : std::from_chars(digits.begin(), digits.end(), magnitude);
  const uint64_t largest = uint64_t{std::numeric_limits<int64_t>::max()} + (negative ? 1 : 0);
  if (failure != std::errc() || end != digits.end() || magnitude > largest) {
    return error::InvalidQuery("Bad int64 value: {}", text);
  }
  return static_cast<int64_t>(negative ? -magnitude : magnitude);
}

Checked<double> ParseFloat64(std::string_view text) {
  std::string_view digits = TrimSpace(text);
  const bool negative = TakeSign(digits);
  double magnitude = 0;
  const auto [end, failure] = std::from_chars(digits.begin(), digits.end(), magnitude);
  if (failure == std::errc::invalid_argument || end != digits.end() || digits.starts_with('-')) {
    return error::InvalidQuery("Bad double value: {}", text);
  }
  if (failure == std::errc::result_out_of_range) {
    const DecimalText number = *ScanDecimal(digits);
    if (number.point() > number.FirstNonzero()) magnitude = std::numeric_limits<double>::infinity();
  }
  return negative ? -magnitude : magnitude;
}

Checked<Numeric> ParseNumeric(std::string_view text) {
  if (const auto number = ScanDecimal(TrimSpace(text))) {
    if (const auto scaled = Scaled<Int128>(*number, kScale<Numeric>, 38)) {
      if (const auto result = decimal::NumericFromScaled(*scaled)) return *result;
    }
  }
  return error::InvalidQuery("Invalid NUMERIC value: {}", text);
}

Checked<BigNumeric> ParseBigNumeric(std::string_view text) {
  if (const auto number = ScanDecimal(TrimSpace(text))) {
    if (const auto scaled = Scaled<WideInteger>(*number, kScale<BigNumeric>, 77)) {
      if (const auto result = decimal::Narrow<BigNumeric>(*scaled)) return *result;
    }
  }
  return error::InvalidQuery("Invalid BIGNUMERIC value: {}", text);
}

void AppendText(std::string& out, int64_t number) {
  const fmt::format_int digits(number);
  out.append(digits.data(), digits.size());
}

// BigQuery writes 15 significant digits if they give the number back, and otherwise 17.
void AppendText(std::string& out, double number) {
  if (std::isnan(number) || number == 0) {
    out += number == 0 ? "0" : "nan";
    return;
  }
  std::array<char, 32> text{};
  char* end = std::to_chars(text.begin(), text.end(), number, std::chars_format::general, 15).ptr;
  double parsed = 0;
  std::from_chars(text.begin(), end, parsed);
  if (parsed != number) {
    end = std::to_chars(text.begin(), text.end(), number, std::chars_format::general, 17).ptr;
  }
  out.append(text.begin(), end);
}

void AppendText(std::string& out, Numeric number) {
  AppendScaled(out, number.scaled(), kScale<Numeric>);
}

void AppendText(std::string& out, const BigNumeric& number) {
  AppendScaled(out, decimal::Widen(number), kScale<BigNumeric>);
}

}  // namespace dremlin
