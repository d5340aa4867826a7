#include "types/decimal.h"

#include <cmath>

#include "types/number_text.h"

namespace dremlin::decimal {
namespace {

// A decimal of any magnitude, small ones as often as large.
Numeric AnyNumeric() {
  const auto word = [] { return *rc::gen::resize(100, rc::gen::arbitrary<uint64_t>()); };
  const auto bits = static_cast<Int128>(Uint128{word()} << 64 | word());
  return Numeric::FromScaled((bits >> word() % 128) % kPowersOfTen[38]);
}

BigNumeric AnyBigNumeric() {
  return {*rc::gen::resize(100, rc::gen::arbitrary<std::array<uint64_t, 4>>())};
}

template <typename T>
std::string Text(const T& number) {
  std::string text;
  AppendText(text, number);
  return text;
}

template <typename T>
std::string Text(const std::optional<T>& number) {
  return number ? Text(*number) : "overflow";
}

Numeric Small(std::string_view text) { return ParseNumeric(text).OrThrow(); }
BigNumeric Big(std::string_view text) { return ParseBigNumeric(text).OrThrow(); }

RC_GTEST_PROP(Decimal, TextRoundTrips, ()) {
  const Numeric small = AnyNumeric();
  const BigNumeric big = AnyBigNumeric();
  RC_ASSERT(Small(Text(small)) == small);
  RC_ASSERT(Big(Text(big)) == big);
  RC_ASSERT(Big(Text(small)) == ToBigNumeric(small));
}

// BIGNUMERIC holds the exact sum, product and remainder of two NUMERIC values, by other code.
RC_GTEST_PROP(Decimal, NumericAgreesWithBigNumeric, ()) {
  const Numeric a = AnyNumeric();
  const Numeric b = AnyNumeric();
  const BigNumeric wide_a = ToBigNumeric(a);
  const BigNumeric wide_b = ToBigNumeric(b);
  const auto narrowed = [](std::optional<BigNumeric> wide) {
    return Text(wide ? ToNumeric(*wide) : std::nullopt);
  };
  RC_ASSERT(Text(Add(a, b)) == narrowed(Add(wide_a, wide_b)));
  RC_ASSERT(Text(Subtract(a, b)) == narrowed(Subtract(wide_a, wide_b)));
  RC_ASSERT(Text(Multiply(a, b)) == narrowed(Multiply(wide_a, wide_b)));
  const int digits = *rc::gen::inRange(-32, 12);
  const auto rounding = static_cast<Rounding>(*rc::gen::inRange(0, 5));
  RC_ASSERT(Text(Round(a, digits, rounding)) == narrowed(Round(wide_a, digits, rounding)));
  RC_PRE(b != Numeric{});
  RC_ASSERT(Text(Divide(a, b)) == narrowed(Divide(wide_a, wide_b)));
  RC_ASSERT(Text(Remainder(a, b)) == narrowed(Remainder(wide_a, wide_b)));
}

RC_GTEST_PROP(Decimal, BecomesTheFloat64ThatItsTextDoes, ()) {
  const Numeric small = AnyNumeric();
  const BigNumeric big = AnyBigNumeric();
  RC_ASSERT(ToFloat64(small) == *ParseFloat64(Text(small)));
  RC_ASSERT(ToFloat64(big) == *ParseFloat64(Text(big)));
}

RC_GTEST_PROP(Decimal, ComesFromAFloat64AsFromItsExactDigits, ()) {
  const double number = ToFloat64(AnyNumeric()) / 3;
  const std::string exact = fmt::format("{:.120f}", number);
  RC_ASSERT(Text(FromFloat64<Numeric>(number)) == Text(Small(exact)));
  RC_ASSERT(Text(FromFloat64<BigNumeric>(number)) == Text(Big(exact)));
}

TEST(Decimal, BigNumericEndsAtItsTwoLimits) {
  const std::string digits =
      "578960446186580977117854925043439539266.3499233282028201972879200395656481996";
  const BigNumeric most = Big(digits + "7");
  const BigNumeric least = Big("-" + digits + "8");
  EXPECT_FALSE(ParseBigNumeric(digits + "8"));
  EXPECT_FALSE(ParseBigNumeric("-" + digits + "9"));
  EXPECT_EQ(Text(Add(most, Big("1e-38"))), "overflow");
  EXPECT_EQ(Text(Subtract(BigNumeric{}, least)), "overflow");
  EXPECT_EQ(Text(Divide(least, Big("-1"))), "overflow");
  EXPECT_EQ(Text(Add(most, least)), "-0." + std::string(37, '0') + "1");
}

TEST(Decimal, FitsAPrecisionAfterRounding) {
  EXPECT_EQ(Text(*Fit(Small("999.994"), 5, 2)), "999.99");
  EXPECT_EQ(Text(*Fit(Big("0.125"), 2, 2, Rounding::kHalfEven)), "0.12");
  EXPECT_THAT(Fit(Small("999.995"), 5, 2).error().message(),
              testing::HasSubstr("[-999.99, 999.99]"));
}

TEST(Decimal, ReadsUnscaledBytes) {
  EXPECT_EQ(Text(FromUnscaled<Numeric>("\x01\x2C", 2)), "3");
  EXPECT_EQ(Text(FromUnscaled<Numeric>("\xFF\xFF\x38", 3)), "-0.2");
  EXPECT_EQ(Text(FromUnscaled<Numeric>("\xF1", 10)), "-0.000000002");
  EXPECT_EQ(Text(FromUnscaled<BigNumeric>("\xFF", -2)), "-100");
  EXPECT_EQ(Text(FromUnscaled<Numeric>(std::string(17, '\x11'), 9)), "overflow");
}

}  // namespace
}  // namespace dremlin::decimal
