#include "types/number_text.h"

#include <cmath>

namespace dremlin {
namespace {

template <typename T>
std::string Text(const Checked<T>& number) {
  if (!number) return "refused";
  std::string text;
  AppendText(text, *number);
  return text;
}

RC_GTEST_PROP(NumberText, IntegersAndFloatsRoundTrip, (int64_t integer)) {
  RC_ASSERT(*ParseInt64(Text<int64_t>(integer)) == integer);
  const auto real = std::bit_cast<double>(static_cast<uint64_t>(integer) * 0x9E37'79B9'7F4A'7C15);
  RC_PRE(!std::isnan(real));
  RC_ASSERT(*ParseFloat64(Text<double>(real)) == real);
}

TEST(NumberText, ReadsIntegers) {
  EXPECT_EQ(Text(ParseInt64(" +007 ")), "7");
  EXPECT_EQ(Text(ParseInt64("-0x8000000000000000")), "-9223372036854775808");
  for (const char* text :
       {"", "-", "0x", "0x-1", "+-1", "- 1", "1.0", "1e3", "9223372036854775808"}) {
    EXPECT_EQ(Text(ParseInt64(text)), "refused") << text;
  }
}

TEST(NumberText, ReadsAndWritesFloats) {
  EXPECT_EQ(Text(ParseFloat64("-Infinity")), "-inf");
  EXPECT_EQ(Text(ParseFloat64("NAN")), "nan");
  EXPECT_EQ(Text(ParseFloat64("1e999")), "inf");
  EXPECT_EQ(Text(ParseFloat64("1e-999")), "0");
  EXPECT_EQ(Text(ParseFloat64("1000000000000000")), "1e+15");
  EXPECT_EQ(Text(ParseFloat64(".00001")), "1e-05");
  EXPECT_EQ(Text<double>(1.0 / 3), "0.33333333333333331");
  for (const char* text : {"", ".", "e1", "1e", "--1", "1,5", "1 2"}) {
    EXPECT_EQ(Text(ParseFloat64(text)), "refused") << text;
  }
}

TEST(NumberText, RoundsDecimalsHalfAwayFromZero) {
  EXPECT_EQ(Text(ParseNumeric("-0.0000000005")), "-0.000000001");
  EXPECT_EQ(Text(ParseNumeric("-4.9e-10")), "0");
  EXPECT_EQ(Text(ParseNumeric("0.00012E+5")), "12");
  EXPECT_EQ(Text(ParseNumeric("0e99999999999999999999")), "0");
  EXPECT_EQ(Text(ParseNumeric("7e-99999999999999999999")), "0");
  EXPECT_EQ(Text(ParseNumeric(std::string(29, '9') + ".9999999995")), "refused");
  for (const char* text : {"", ".", "1e", "1e29", "nan", "1.2.3", "0x1"}) {
    EXPECT_EQ(Text(ParseNumeric(text)), "refused") << text;
  }
}

}  // namespace
}  // namespace dremlin
