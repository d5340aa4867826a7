// Running totals that overflow only if the final result does, whatever the order of the rows.
#pragma once

#include <array>
#include <cmath>

#include "types/decimal.h"

namespace dremlin::functions {

// A two's complement integer, low word first, with one word more than its addends have.
template <size_t kAddendWords>
class WordTotal {
 public:
  template <size_t kWords>
  void Add(const std::array<uint64_t, kWords>& addend) {
    const uint64_t extension = addend.back() >> 63 != 0 ? ~uint64_t{0} : 0;
    unsigned long carry = 0;
#pragma unroll
    for (size_t i = 0; i < words_.size(); ++i) {
      words_[i] = __builtin_addcl(words_[i], i < kWords ? addend[i] : extension, carry, &carry);
    }
  }
  const auto& words() const { return words_; }

 private:
  std::array<uint64_t, kAddendWords + 1> words_{};
};

// Sum throws if the total is out of T's range. Mean takes the number of addends.
template <typename T>
class Total {
 public:
  void Add(const T& number) { total_.Add(std::bit_cast<std::array<uint64_t, kWords>>(number)); }
  void Merge(const Total& other) { total_.Add(other.total_.words()); }
  T Sum() const;
  T Mean(int64_t count) const
    requires decimal::Decimal<T>;

 private:
  static constexpr size_t kWords = sizeof(T) / sizeof(uint64_t);

  WordTotal<kWords> total_;
};

extern template class Total<int64_t>;
extern template class Total<Numeric>;
extern template class Total<BigNumeric>;

template <>
class Total<double> {
 public:
  void Add(double number) {
    if (std::abs(number) < kHuge) [[likely]] {
      ordinary_ += number;
    } else {
      huge_ += number / kHugeUnit;
    }
  }
  void Merge(const Total& other) {
    ordinary_ += other.ordinary_;
    huge_ += other.huge_;
  }
  double Sum() const;
  double Mean(int64_t count) const;

 private:
  // Neither part can overflow with fewer than 2^63 addends.
  static constexpr double kHuge = 0x1p960;
  static constexpr double kHugeUnit = 0x1p64;

  double ordinary_ = 0;
  double huge_ = 0;  // In units of kHugeUnit. Infinities and NaNs end up here too.
};

template <>
class Total<Interval> {
 public:
  void Add(const Interval& interval) {
    months_ += interval.months;
    days_ += interval.days;
    micros_.Add(std::array{static_cast<uint64_t>(interval.micros)});
  }
  void Merge(const Total& other) {
    months_ += other.months_;
    days_ += other.days_;
    micros_.Add(other.micros_.words());
  }
  Interval Sum() const;
  Interval Mean(int64_t count) const;

 private:
  int64_t months_ = 0;
  int64_t days_ = 0;
  WordTotal<1> micros_;
};

}  // namespace dremlin::functions
