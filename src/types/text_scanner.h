// Reads and writes the digits and punctuation that dates and times are made of.
#pragma once

#include <string>
#include <string_view>

#include "base/ascii.h"
#include "types/scalars.h"

namespace dremlin {

// Each Take consumes text only when it succeeds.
class TextScanner {
 public:
  explicit TextScanner(std::string_view text) : next_(text.data()), end_(next_ + text.size()) {}

  bool at_end() const { return next_ == end_; }
  char peek() const { return at_end() ? '\0' : *next_; }
  std::string_view rest() const { return {next_, end_}; }

  void Skip(size_t count) { next_ += count; }

  // Returns whether there was any.
  bool SkipSpace() {
    const char* start = next_;
    while (IsSpace(peek())) ++next_;
    return next_ != start;
  }

  bool Take(char expected) {
    if (at_end() || *next_ != expected) return false;
    ++next_;
    return true;
  }

  bool TakeIgnoreCase(std::string_view word) {
    if (!StartsWithIgnoreCase(rest(), word)) return false;
    next_ += word.size();
    return true;
  }

  // Takes as many digits as there are, up to `most`. T must hold that many.
  template <typename T>
  bool TakeDigits(int fewest, int most, T& number) {
    const char* digit = next_;
    T value = 0;
    for (; digit != end_ && digit - next_ < most && IsDigit(*digit); ++digit) {
      value = value * 10 + (*digit - '0');
    }
    if (digit - next_ < fewest) return false;
    next_ = digit;
    number = value;
    return true;
  }

  // Takes from one to `most` digits of a second's fraction. Those past the sixth are dropped.
  bool TakeFraction(int most, int& microseconds) {
    if (!IsDigit(peek())) return false;
    microseconds = 0;
    int weight = kMicrosPerSecond;
    for (int count = 0; count < most && IsDigit(peek()); ++count) {
      weight /= 10;
      microseconds += (*next_++ - '0') * weight;
    }
    return true;
  }

 private:
  const char* next_;
  const char* end_;
};

// Appends a number that is not negative, with zeros in front up to `width` digits.
void AppendPadded(std::string& out, int64_t number, int width);

// Appends the first `digits` digits of a second's fraction, with zeros past the sixth.
void AppendFractionDigits(std::string& out, int microseconds, int digits);

// Appends nothing, ".123" or ".123456": the shortest that is exact.
void AppendFraction(std::string& out, int microseconds);

}  // namespace dremlin
