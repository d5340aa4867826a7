#include "functions/string/format_number.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <cstdio>

#include "types/value.h"

namespace dremlin::functions {
namespace {

template <typename Number>
std::string Printf(const std::string& pattern, Number number) {
  std::array<char, 512> text{};
  std::snprintf(text.data(), text.size(), pattern.c_str(), number);
  return text.data();
}

// Blank padding is not the business of these functions, so a width comes with zero padding.
std::string AnyPrefix() {
  return std::string("%") + *rc::gen::element<std::string>("", "+", " ", "#", "+#") +
         *rc::gen::element<std::string>("", "012", ".0", ".1", ".9");
}

FormatSpecifier SpecifierOf(const std::string& pattern) {
  return FormatPattern::Prepare(pattern).fields()[0].specifier;
}

RC_GTEST_PROP(FormatNumber, IntegersAgreeWithPrintf, (int64_t number)) {
  const std::string prefix = AnyPrefix();
  const char letter = number <= 0 ? 'd' : *rc::gen::element('d', 'o', 'x', 'X');
  std::string text;
  AppendFormattedInteger(text, number, SpecifierOf(prefix + letter));
  RC_ASSERT(text == Printf(prefix + 'j' + letter, intmax_t{number}));
}

RC_GTEST_PROP(FormatNumber, FloatsAgreeWithPrintf, (int32_t digits, int8_t exponent)) {
  const double number = std::ldexp(digits, exponent / 2);
  const std::string pattern = AnyPrefix() + *rc::gen::element('f', 'e', 'g', 'E', 'G');
  std::string text;
  AppendFormattedFraction(text, Value::Float64(number).cell(), SpecifierOf(pattern));
  RC_ASSERT(text == Printf(pattern, number));
}

// The types differ only at ties, which a last digit that is not 0 or 5 rules out.
RC_GTEST_PROP(FormatNumber, DecimalsAgreeWithFloats, (int32_t tens)) {
  const int64_t billionths = int64_t{tens} * 10 + 1;
  const std::string pattern = AnyPrefix() + *rc::gen::element('f', 'e', 'g');
  std::string text;
  AppendFormattedFraction(text, Value::Of(kNumeric, Numeric::FromScaled(billionths)).cell(),
                          SpecifierOf(pattern));
  RC_ASSERT(text == Printf(pattern, static_cast<double>(billionths) / 1e9));
}

}  // namespace
}  // namespace dremlin::functions
