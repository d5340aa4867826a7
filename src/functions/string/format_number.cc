#include "functions/string/format_number.h"

#include <charconv>
#include <cmath>

#include "base/ascii.h"
#include "base/error.h"
#include "types/number_text.h"

namespace dremlin::functions {
namespace {

using std::string_view;

// No FLOAT64 has a digit further right.
constexpr int64_t kMaxFractionPrecision = 1074;

string_view SignOf(bool negative, const FormatSpecifier& specifier) {
  return negative ? "-" : specifier.plus_sign ? "+" : specifier.space_sign ? " " : "";
}

// Separates the digits that begin the text.
void Group(std::string& text, size_t digits, size_t group_size, char separator) {
  std::string grouped;
  for (size_t i = 0; i < digits; ++i) {
    if (i > 0 && (digits - i) % group_size == 0) grouped += separator;
    grouped += text[i];
  }
  text.replace(0, digits, grouped);
}

void AppendNumber(std::string& out, string_view prefix, string_view body, bool pads,
                  const FormatSpecifier& specifier) {
  const size_t start = out.size();
  const auto length = static_cast<int64_t>(prefix.size() + body.size());
  out += prefix;
  if (pads && specifier.zero_padded && !specifier.left_justified && length < specifier.width) {
    out.append(specifier.width - length, '0');
  }
  out += body;
  if (specifier.letter != ToUpper(specifier.letter)) return;
  for (size_t i = start; i < out.size(); ++i) out[i] = ToUpper(out[i]);
}

// A magnitude writes itself with a number of digits after the point.
struct FloatMagnitude {
  std::string Fixed(int64_t precision) const { return fmt::format("{:.{}f}", value, precision); }
  std::string Scientific(int64_t precision) const {
    return fmt::format("{:.{}e}", value, precision);
  }
  double value;
};

// Halves round away from zero.
class DecimalMagnitude {
 public:
  explicit DecimalMagnitude(string_view text)
      : digits_(text), whole_digits_(static_cast<int64_t>(std::min(text.find('.'), text.size()))) {
    std::erase(digits_, '.');
  }

  std::string Fixed(int64_t precision) const {
    std::string text = Rounded(digits_, whole_digits_ + precision);
    if (precision > 0) text.insert(text.size() - precision, ".");
    return text;
  }

  std::string Scientific(int64_t precision) const {
    const size_t first = digits_.find_first_not_of('0');
    if (first == std::string::npos) return FloatMagnitude{0}.Scientific(precision);
    std::string text = Rounded(digits_.substr(first), 1 + precision);
    const int64_t carry = std::ssize(text) - (1 + precision);
    text.resize(1 + precision);
    if (precision > 0) text.insert(1, ".");
    return fmt::format("{}e{:+03}", text, whole_digits_ - static_cast<int64_t>(first) - 1 + carry);
  }

 private:
  // The first `count` digits, and one more in front if rounding carries that far.
  static std::string Rounded(std::string digits, size_t count) {
    const bool up = count < digits.size() && digits[count] >= '5';
    digits.resize(count, '0');
    if (!up) return digits;
    for (size_t i = count; i-- > 0; digits[i] = '0') {
      if (++digits[i] <= '9') return digits;
    }
    return '1' + digits;
  }

  std::string digits_;
  int64_t whole_digits_;
};

void RemoveTrailingZeros(std::string& text) {
  if (text.find('.') == std::string::npos) return;
  const size_t end = std::min(text.find('e'), text.size());
  size_t kept = text.find_last_not_of('0', end - 1) + 1;
  if (text[kept - 1] == '.') --kept;
  text.erase(kept, end - kept);
}

template <typename Magnitude>
std::string General(const Magnitude& magnitude, int64_t significant, bool keeps_zeros) {
  std::string text = magnitude.Scientific(significant - 1);
  const int exponent = std::stoi(text.substr(text.find('e') + 1));
  if (exponent >= -4 && exponent < significant) text = magnitude.Fixed(significant - 1 - exponent);
  if (!keeps_zeros) RemoveTrailingZeros(text);
  return text;
}

template <typename Magnitude>
void AppendFinite(std::string& out, bool negative, const Magnitude& magnitude,
                  const FormatSpecifier& specifier) {
  const char letter = ToLower(specifier.letter);
  int64_t precision = specifier.precision.value_or(6);
  if (letter == 'g') precision = std::clamp<int64_t>(precision, 1, kMaxFractionPrecision);
  if (precision > kMaxFractionPrecision) {
    throw error::InvalidQuery("Precision value is too big; limit {}", kMaxFractionPrecision);
  }
  std::string text = letter == 'f'   ? magnitude.Fixed(precision)
                     : letter == 'e' ? magnitude.Scientific(precision)
                                     : General(magnitude, precision, specifier.alternate);
  const size_t whole_digits = std::min(text.find_first_of(".e"), text.size());
  if (specifier.alternate && text[whole_digits] != '.') text.insert(whole_digits, ".");
  if (specifier.grouped) Group(text, whole_digits, 3, ',');
  AppendNumber(out, SignOf(negative, specifier), text, true, specifier);
}

}  // namespace

void AppendFormattedInteger(std::string& out, int64_t number, const FormatSpecifier& specifier) {
  const char letter = ToLower(specifier.letter);
  const int base = letter == 'o' ? 8 : letter == 'x' ? 16 : 10;
  if (number < 0 && base != 10) {
    throw error::InvalidQuery("Invalid value for FORMAT: %{} cannot take a negative number: {}",
                              specifier.letter, number);
  }
  std::array<char, 24> buffer{};
  const uint64_t magnitude = number < 0 ? -static_cast<uint64_t>(number) : number;
  std::string text(buffer.data(), std::to_chars(buffer.begin(), buffer.end(), magnitude, base).ptr);
  if (specifier.precision == 0 && number == 0) text.clear();
  if (specifier.precision > std::ssize(text))
    text.insert(0, *specifier.precision - text.size(), '0');
  if (specifier.grouped) Group(text, text.size(), base == 10 ? 3 : 4, base == 16 ? ':' : ',');

  string_view prefix;
  if (base == 10) {
    prefix = SignOf(number < 0, specifier);
  } else if (specifier.alternate && number != 0) {
    prefix = base == 16 ? "0x" : text.starts_with('0') ? "" : "0";
  }
  AppendNumber(out, prefix, text, !specifier.precision, specifier);
}

void AppendFormattedFraction(std::string& out, Cell number, const FormatSpecifier& specifier) {
  if (number.type().is(kFloat64)) {
    const auto value = number.As<double>();
    if (std::isfinite(value)) {
      return AppendFinite(out, value < 0, FloatMagnitude{std::abs(value)}, specifier);
    }
    return AppendNumber(out, SignOf(value < 0, specifier), std::isnan(value) ? "nan" : "inf", false,
                        specifier);
  }
  std::string text;
  number.type().is(kNumeric) ? AppendText(text, number.As<Numeric>())
                             : AppendText(text, number.As<BigNumeric>());
  const bool negative = text.starts_with('-');
  AppendFinite(out, negative, DecimalMagnitude(string_view(text).substr(negative ? 1 : 0)),
               specifier);
}

}  // namespace dremlin::functions
