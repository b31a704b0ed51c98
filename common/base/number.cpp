#include "base/number.h"

#include <bit>

#include "base/number_big.h"
#include "base/number_quotient.h"

namespace fanfold {
namespace {

bool both_finite(Number a, Number b) {
  return !a.is_missing() && !a.is_infinite() && !b.is_missing() && !b.is_infinite();
}

// Gives two numbers one exponent, if 128 bits allow.
bool align_wide(Number a, Number b, Int128& x, Int128& y) {
  const auto left = a.to_decimal128(), right = b.to_decimal128();
  if (!left || !right) return false;
  const int32_t exponent = std::min(a.exponent(), b.exponent());
  x = left->coefficient;
  y = right->coefficient;
  return scale_up(x, a.exponent() - exponent) && scale_up(y, b.exponent() - exponent);
}

int bit_count(uint64_t value) { return static_cast<int>(std::bit_width(value)); }
int bit_count(UInt128 value) {
  const auto high = static_cast<uint64_t>(value >> 64);
  return high != 0 ? 64 + bit_count(high) : bit_count(static_cast<uint64_t>(value));
}

template <class Magnitude>
int32_t digit_count(Magnitude value) {
  const int32_t count = bit_count(value) * 1233 >> 12;  // bits * log10(2): right, or one short
  return count + (value >= powers_of_ten<Magnitude>[count]);
}

// Sets `quotient`, unless the work needs more digits than a Magnitude holds.
template <class Magnitude>
[[gnu::always_inline]] inline bool divide_within(Decimal128 a, Decimal128 b, Decimal128& quotient) {
  constexpr int32_t most_digits = powers_of_ten<Magnitude>.size() - 1;
  if (std::max(magnitude(a.coefficient), magnitude(b.coefficient)) >= powers_of_ten<Magnitude>.back())
    return false;
  const Magnitude x = magnitude(a.coefficient), y = magnitude(b.coefficient);
  const int32_t x_digits = digit_count(x), y_digits = digit_count(y);
  const auto scaled = [](Magnitude value, int32_t places) {
    return value * powers_of_ten<Magnitude>[std::max(places, 0)];
  };

  const int32_t longer = x_digits - y_digits, apart = a.exponent - b.exponent;
  const int32_t exponent = quotient_exponent(apart + longer + (scaled(x, -longer) >= scaled(y, longer)));
  const int32_t shift = apart - exponent;
  if (std::max(x_digits + shift, y_digits - shift) > most_digits) return false;
  const Int128 digits = divide_half_to_even(scaled(x, shift), scaled(y, -shift));
  quotient = {(a.coefficient < 0) != (b.coefficient < 0) ? -digits : digits, exponent};
  return true;
}

[[gnu::noinline]] Number divide_any(Number a, Number b, Arena& arena) {
  if (!both_finite(a, b) || b.is_zero()) return Number::missing();
  if (a.is_zero()) return Number(0);
  const auto x = a.to_decimal128(), y = b.to_decimal128();
  if (Decimal128 quotient; x && y && divide_within<UInt128>(*x, *y, quotient)) return {quotient, arena};
  return big::divide(a, b, arena);
}

}  // namespace

int number_detail::compare_any(Number a, Number b) {
  Int128 x = 0, y = 0;
  if (a.is_infinite() || b.is_infinite()) {
    x = a.is_infinite() ? a.coefficient() : 0;
    y = b.is_infinite() ? b.coefficient() : 0;
  } else if (!align_wide(a, b, x, y)) {
    if (a.kind() == Number::Kind::big || b.kind() == Number::Kind::big) return big::compare(a, b);
    // The one that overflowed is the further from zero.
    if (a.exponent() > b.exponent()) return a.is_negative() ? -1 : 1;
    return b.is_negative() ? 1 : -1;
  }
  return (x > y) - (x < y);
}

Number number_detail::add_any(Number a, Number b, Arena& arena) {
  if (!both_finite(a, b)) return Number::missing();
  Int128 x, y, sum;
  if (!align_wide(a, b, x, y) || __builtin_add_overflow(x, y, &sum)) return big::add(a, b, arena);
  return {{sum, std::min(a.exponent(), b.exponent())}, arena};
}

Number number_detail::multiply_any(Number a, Number b, Arena& arena) {
  if (!both_finite(a, b)) return Number::missing();
  const auto x = a.to_decimal128(), y = b.to_decimal128();
  Int128 product;
  if (!x || !y || __builtin_mul_overflow(x->coefficient, y->coefficient, &product)) {
    return big::multiply(a, b, arena);
  }
  return {{product, a.exponent() + b.exponent()}, arena};
}

Number divide(Number a, Number b, Arena& arena) {
  if (Decimal128 quotient;
      a.is_small() && b.is_small() && !a.is_zero() && !b.is_zero() &&
      divide_within<uint64_t>({a.coefficient(), a.exponent()}, {b.coefficient(), b.exponent()}, quotient)) {
    return Number(static_cast<int64_t>(quotient.coefficient), quotient.exponent);
  }
  return divide_any(a, b, arena);
}

}  // namespace fanfold
