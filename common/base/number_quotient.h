#pragma once

#include "base/number.h"

namespace fanfold {

// The rounding of a quotient, written once for integers of any width.

// The exponent of the last digit kept, given the number of digits before the point.
constexpr int32_t quotient_exponent(int32_t whole_digits) {
  return std::min(whole_digits - quotient_digits, 0);
}

template <class Magnitude>
Magnitude divide_half_to_even(const Magnitude& dividend, const Magnitude& divisor) {
  const Magnitude quotient = dividend / divisor;
  const Magnitude remainder = dividend - quotient * divisor;
  return quotient + static_cast<unsigned>(remainder + (quotient & 1) > divisor - remainder);
}

}  // namespace fanfold
