#include "functions/math/number_format.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/ascii.h"
#include "functions/math/number_types.h"

namespace dremlin::functions {
namespace {

constexpr size_t kMaxHexadecimalDigits = 16;
constexpr size_t kRomanWidth = 15;
constexpr int kMaxRoman = 3999;

void Require(bool condition, std::string_view problem) {
  if (!condition) throw error::InvalidQuery("Error in format string: {}", problem);
}

}  // namespace

// A number's significant digits and the place of its point.
class NumberFormat::Digits {
 public:
  explicit Digits(std::string_view text) : sign_(text.starts_with('-') ? -1 : 1) {
    if (sign_ < 0) text.remove_prefix(1);
    const std::string_view mantissa = text.substr(0, text.find('e'));
    point_ = static_cast<int>(std::min(mantissa.find('.'), mantissa.size()));
    if (mantissa.size() < text.size()) {
      point_ += static_cast<int>(*ParseInt64(text.substr(mantissa.size() + 1)));
    }
    for (const char c : mantissa) {
      if (c == '0' && digits_.empty()) {
        --point_;
      } else if (c != '.') {
        digits_ += c;
      }
    }
  }

  int sign() const { return digits_.empty() ? 0 : sign_; }

  // Rounds half away from zero to that many digits after the point.
  void Round(int scale) {
    const int kept = point_ + scale;
    if (kept >= std::ssize(digits_)) return;
    const bool up = kept >= 0 && digits_[kept] >= '5';
    digits_.resize(std::max(kept, 0));
    if (!up) return;
    while (digits_.ends_with('9')) digits_.pop_back();
    if (digits_.empty()) {
      digits_ = "0";
      ++point_;
    }
    ++digits_.back();
  }

  // Leaves one digit before the point, and returns the power of ten that was taken out.
  int Normalize() { return digits_.empty() ? 0 : std::exchange(point_, 1) - 1; }

  // Empty if the whole part is zero.
  std::string Whole() const { return digits_.empty() ? "" : Between(0, point_); }
  std::string Fraction(int scale) const { return Between(point_, point_ + scale); }

 private:
  std::string Between(int begin, int end) const {
    std::string part;
    for (int i = begin; i < end; ++i) part += i >= 0 && i < std::ssize(digits_) ? digits_[i] : '0';
    return part;
  }

  int sign_;
  std::string digits_;
  int point_ = 0;
};

NumberFormat NumberFormat::Prepare(std::string_view text) {
  NumberFormat format;
  // FM may stand anywhere, so it does not count as the last element.
  std::string elements(text);
  if (const size_t flag = ToUpper(text).find("FM"); flag != std::string::npos) {
    format.compact_ = true;
    elements.erase(flag, 2);
  }
  if (EqualsIgnoreCase(elements, "RN")) {
    format.roman_ = elements[0];
    return format;
  }
  for (std::string_view rest = elements; !rest.empty();) {
    rest.remove_prefix(format.AddElement(rest));
  }
  format.CheckCombination();
  // Scientific notation has one digit before the point, however many the format has.
  if (format.exponent_ != 0) format.whole_ = "0";
  return format;
}

size_t NumberFormat::AddElement(std::string_view rest) {
  if (StartsWithIgnoreCase(rest, "EEEE")) {
    Require(exponent_ == 0, "There can be at most one 'EEEE'");
    exponent_ = rest[0];
    return 4;
  }
  if (StartsWithIgnoreCase(rest, "MI") || StartsWithIgnoreCase(rest, "PR")) {
    Require(rest.size() == 2, "'MI' and 'PR' can only appear in the last position");
    AddSign(ToUpper(rest[0]) == 'M' ? Sign::kMinusAfter : Sign::kBrackets);
    return 2;
  }
  Require(!StartsWithIgnoreCase(rest, "RN"), "'RN' cannot appear with any element but 'FM'");
  Require(!StartsWithIgnoreCase(rest, "FM"), "There can be at most one 'FM'");
  switch (ToUpper(rest[0])) {
    case '0':
    case '9':
    case 'X':
      AddDigit(rest[0]);
      break;
    case ',':
    case 'G':
      Require(!whole_.empty() && point_ == 0,
              "',' and 'G' can only appear after a digit and before the decimal point");
      AddDigit(',');
      break;
    case '.':
    case 'D':
      AddPoint('.');
      break;
    case 'V':
      AddPoint('V');
      break;
    case 'S':
      AddSign(whole_.empty() && point_ == 0 ? Sign::kBefore : Sign::kAfter);
      break;
    case '$':
    case 'L':
      AddCurrency("$");
      break;
    case 'C':
      AddCurrency(rest[0] == 'C' ? "USD" : "usd");
      break;
    case 'B':
      Require(!std::exchange(blank_if_zero_, true), "There can be at most one 'B'");
      break;
    default:
      Require(false, fmt::format("Invalid format element at \"{}\"", rest));
  }
  return 1;
}

void NumberFormat::AddDigit(char digit) {
  Require(sign_ != Sign::kAfter, "'S' can only appear before or after all digits");
  Require(exponent_ == 0, "Digits cannot appear after 'EEEE'");
  if (point_ == 0) {
    whole_ += digit;
  } else {
    Require(IsDigit(digit), "'X' cannot appear after the decimal point");
    ++scale_;
  }
}

void NumberFormat::AddPoint(char point) {
  Require(point_ == 0, "There can be at most one of '.', 'D' or 'V'");
  Require(exponent_ == 0 && sign_ != Sign::kAfter,
          "The decimal point cannot appear after 'EEEE' or a trailing 'S'");
  point_ = point;
}

void NumberFormat::AddSign(Sign sign) {
  Require(sign_ == Sign::kMinusBefore, "There can be at most one of 'S', 'MI' or 'PR'");
  sign_ = sign;
}

void NumberFormat::AddCurrency(std::string_view symbol) {
  Require(currency_.empty(), "There can be at most one of '$', 'C' or 'L'");
  currency_ = symbol;
}

void NumberFormat::CheckCombination() const {
  Require(!whole_.empty() || scale_ > 0,
          "Format string must contain at least one of 'X', '0' or '9'");
  if (is_hexadecimal()) {
    Require(whole_.find_first_of("9,") == std::string::npos && point_ == 0 && exponent_ == 0 &&
                currency_.empty() && !blank_if_zero_,
            "'X' can only appear with '0', 'FM' and a sign");
    Require(whole_.size() <= kMaxHexadecimalDigits, "Max number of 'X' is 16");
  }
  Require(exponent_ == 0 || (point_ != 'V' && whole_.find(',') == std::string::npos),
          "'EEEE' cannot appear with 'V', ',' or 'G'");
}

std::string NumberFormat::Apply(int64_t number) const { return ApplyToText(NumberText(number)); }
std::string NumberFormat::Apply(Numeric number) const { return ApplyToText(NumberText(number)); }
std::string NumberFormat::Apply(const BigNumeric& number) const {
  return ApplyToText(NumberText(number));
}

std::string NumberFormat::Apply(double number) const {
  if (std::isnan(number)) return Decorate("NAN", 0);
  if (std::isinf(number)) return Decorate("INF", number < 0 ? -1 : 1);
  return ApplyToText(exponent_ != 0 ? fmt::format("{:.{}e}", number, scale_)
                                    : fmt::format("{:.{}f}", number, scale_));
}

std::string NumberFormat::ApplyToText(std::string_view text) const {
  Digits digits(text);
  if (exponent_ != 0) return Scientific(digits);
  digits.Round(scale_);
  if (roman_ != 0) return Roman(digits);
  if (blank_if_zero_ && digits.Whole().empty()) return Blank();
  return Decorate(is_hexadecimal() ? Hexadecimal(digits) : Positional(digits), digits.sign());
}

std::string NumberFormat::Roman(const Digits& digits) const {
  static constexpr std::array<std::pair<int, std::string_view>, 13> kNumerals = {{{1000, "M"},
                                                                                  {900, "CM"},
                                                                                  {500, "D"},
                                                                                  {400, "CD"},
                                                                                  {100, "C"},
                                                                                  {90, "XC"},
                                                                                  {50, "L"},
                                                                                  {40, "XL"},
                                                                                  {10, "X"},
                                                                                  {9, "IX"},
                                                                                  {5, "V"},
                                                                                  {4, "IV"},
                                                                                  {1, "I"}}};
  const Checked<int64_t> whole = ParseInt64(digits.Whole());
  std::string text;
  if (digits.sign() <= 0 || !whole || *whole > kMaxRoman) return text.assign(kRomanWidth, '#');
  int64_t rest = *whole;
  for (const auto& [value, numeral] : kNumerals) {
    for (; rest >= value; rest -= value) text += numeral;
  }
  if (!compact_) text.insert(0, kRomanWidth - text.size(), ' ');
  return roman_ == 'r' ? ToLower(text) : text;
}

std::string NumberFormat::Hexadecimal(const Digits& digits) const {
  const std::string whole = "0" + digits.Whole();
  uint64_t magnitude = 0;
  const auto parsed = std::from_chars(whole.data(), whole.data() + whole.size(), magnitude);
  if (parsed.ec != std::errc()) return Overflowed();
  std::string text = WholePart(fmt::format("{:X}", magnitude));
  if (text.empty()) return Overflowed();
  // A 0 takes the letter case of the next X.
  bool lower = false;
  for (size_t back = 1; back <= text.size(); ++back) {
    const char element = whole_[whole_.size() - back];
    if (element != '0') lower = element == 'x';
    if (lower) text[text.size() - back] = ToLower(text[text.size() - back]);
  }
  return text;
}

std::string NumberFormat::Scientific(Digits digits) const {
  if (blank_if_zero_ && digits.sign() == 0) return Blank();
  int exponent = digits.Normalize();
  digits.Round(scale_);
  exponent += digits.Normalize();
  return Decorate(fmt::format("{}{}{:+03}", Positional(digits), exponent_, exponent),
                  digits.sign());
}

std::string NumberFormat::Positional(const Digits& digits) const {
  std::string whole = digits.Whole();
  if (whole.empty() && scale_ == 0) whole = "0";
  std::string text = WholePart(whole);
  if (text.empty() && !whole.empty()) return Overflowed();
  if (point_ == '.') text += '.';
  text += digits.Fraction(scale_);
  while (compact_ && point_ == '.' && text.ends_with('0')) text.pop_back();
  return text;
}

// Fills the elements from the right, for as long as there are digits or a 0 is still to come.
std::string NumberFormat::WholePart(std::string_view digits) const {
  const size_t first_zero = whole_.find('0');
  std::string text;
  for (size_t end = whole_.size(); end > 0 && (!digits.empty() || first_zero < end); --end) {
    if (whole_[end - 1] == ',') {
      text += ',';
    } else if (digits.empty()) {
      text += '0';
    } else {
      text += digits.back();
      digits.remove_suffix(1);
    }
  }
  if (!digits.empty()) return "";
  std::ranges::reverse(text);
  return text;
}

std::string NumberFormat::Overflowed() const {
  std::string text = whole_;
  std::ranges::replace_if(text, IsWordCharacter, '#');
  if (point_ == '.') text += '.';
  return text.append(scale_, '#');
}

std::string NumberFormat::Blank() const {
  std::string text = Decorate("", 0);
  return text.assign(compact_ ? 0 : text.size(), ' ');
}

std::string NumberFormat::Decorate(std::string_view body, int sign) const {
  const auto [before, after] = [&]() -> std::pair<std::string_view, std::string_view> {
    const std::string_view minus = sign < 0 ? "-" : " ";
    const std::string_view either = sign > 0 ? "+" : minus;
    switch (sign_) {
      case Sign::kBefore:
        return {either, ""};
      case Sign::kAfter:
        return {"", either};
      case Sign::kMinusAfter:
        return {"", minus};
      case Sign::kBrackets:
        return {sign < 0 ? "<" : " ", sign < 0 ? ">" : " "};
      default:
        return {minus, ""};
    }
  }();
  const std::string text = fmt::format("{}{}{}{}", before, currency_, body, after);
  if (compact_) return std::string(TrimSpace(text));
  const size_t width = whole_.size() + (point_ == '.' ? 1 : 0) + scale_ + (exponent_ != 0 ? 4 : 0);
  return std::string(width - std::min(width, body.size()), ' ') + text;
}

}  // namespace dremlin::functions
