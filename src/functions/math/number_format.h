// The format model of CAST(number AS STRING FORMAT '$999,999.00').
#pragma once

#include <string>
#include <string_view>

#include "types/scalars.h"

namespace dremlin::functions {

class NumberFormat {
 public:
  // Throws if the elements do not make a format.
  static NumberFormat Prepare(std::string_view text);

  std::string Apply(int64_t number) const;
  std::string Apply(double number) const;
  std::string Apply(Numeric number) const;
  std::string Apply(const BigNumeric& number) const;

 private:
  enum class Sign { kMinusBefore, kBefore, kAfter, kMinusAfter, kBrackets };
  class Digits;

  // Takes the element at the start of `rest`, and returns its length.
  size_t AddElement(std::string_view rest);
  void AddDigit(char digit);
  void AddPoint(char point);
  void AddSign(Sign sign);
  void AddCurrency(std::string_view symbol);
  void CheckCombination() const;
  bool is_hexadecimal() const { return whole_.find_first_of("Xx") != std::string::npos; }

  // `text` is the number in decimal, with or without an exponent.
  std::string ApplyToText(std::string_view text) const;
  std::string Roman(const Digits& digits) const;
  std::string Hexadecimal(const Digits& digits) const;
  std::string Scientific(Digits digits) const;
  std::string Positional(const Digits& digits) const;
  // Empty if the digits do not fit.
  std::string WholePart(std::string_view digits) const;
  std::string Overflowed() const;
  std::string Blank() const;
  // Adds the currency and the sign, which is -1, 0 or 1, and pads to the format's width.
  std::string Decorate(std::string_view body, int sign) const;

  std::string whole_;  // The elements before the point: 0, 9, X, x and commas.
  char point_ = 0;     // '.', or 'V' for one that is not written.
  int scale_ = 0;      // The number of digits after it.
  char exponent_ = 0;  // 'E' or 'e'.
  char roman_ = 0;     // 'R' or 'r'.
  Sign sign_ = Sign::kMinusBefore;
  std::string_view currency_;
  bool blank_if_zero_ = false;
  bool compact_ = false;
};

}  // namespace dremlin::functions
