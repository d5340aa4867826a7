// Powers, roots and logarithms of NUMERIC and BIGNUMERIC, right to the last digit.
#pragma once

#include "types/decimal.h"

namespace dremlin::functions {

template <decimal::Decimal T>
struct DecimalPowers {
  static Checked<T> Sqrt(T x);
  static Checked<T> Exp(T x);
  static Checked<T> Pow(T x, T y);
  static Checked<T> Ln(T x);
  static Checked<T> Log(T x, T base);
  static Checked<T> Log10(T x);
};

extern template struct DecimalPowers<Numeric>;
extern template struct DecimalPowers<BigNumeric>;

}  // namespace dremlin::functions
