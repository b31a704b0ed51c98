#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>

#include "base/buffer.h"

namespace fanfold {

using Int128 = __int128;
using UInt128 = unsigned __int128;

constexpr UInt128 magnitude(Int128 value) { return value < 0 ? -static_cast<UInt128>(value) : value; }

// All the powers that an integer type holds.
template <class Integer>
inline constexpr auto powers_of_ten = [] {
  std::array<Integer, sizeof(Integer) == 8 ? 19 : 39> powers{1};
  for (size_t i = 1; i < powers.size(); ++i) powers[i] = powers[i - 1] * 10;
  return powers;
}();

// Multiplies by 10^places. On overflow it returns false and leaves the value alone.
template <class Integer>
bool scale_up(Integer& value, uint32_t places) {
  Integer scaled;
  if (places >= powers_of_ten<Integer>.size()) return value == 0;
  if (__builtin_mul_overflow(value, powers_of_ten<Integer>[places], &scaled)) return false;
  value = scaled;
  return true;
}

// coefficient * 10^exponent
struct Decimal128 {
  Int128 coefficient;
  int32_t exponent;
};

// An exact decimal, coefficient * 10^exponent, in no normal form: 1.50 and 1.5 are equal but not alike.
// A coefficient beyond 64 bits lives in an Arena, and the number lasts only as long as that does.
class Number {
 public:
  enum class Kind : uint32_t { small, missing, wide, big, infinite };

  Number() = default;  // uninitialised, so that arrays of them are free
  constexpr explicit Number(int64_t coefficient, int32_t exponent = 0, Kind kind = Kind::small)
      : word_(coefficient), exponent_(exponent), kind_(kind) {}
  Number(Decimal128 value, Arena& arena) : Number(static_cast<int64_t>(value.coefficient), value.exponent) {
    if (word_ == value.coefficient) return;
    char* place = arena.allocate(sizeof value.coefficient);
    store(place, value.coefficient);
    *this = stored_at(place, value.exponent, Kind::wide);
  }
  static constexpr Number missing() { return Number(0, 0, Kind::missing); }
  static constexpr Number infinity(bool negative = false) {
    return Number(negative ? -1 : 1, 0, Kind::infinite);
  }

  Kind kind() const { return kind_; }
  bool is_small() const { return kind_ == Kind::small; }
  bool is_missing() const { return kind_ == Kind::missing; }
  bool is_infinite() const { return kind_ == Kind::infinite; }
  bool is_zero() const { return is_small() && word_ == 0; }
  bool is_negative() const;

  // Of a small number. A missing one has 0 for both.
  int64_t coefficient() const { return word_; }
  int32_t exponent() const { return exponent_; }
  // Nothing if the number is missing, infinite or needs more bits.
  std::optional<Decimal128> to_decimal128() const {
    if (is_small()) return Decimal128{word_, exponent_};
    if (kind_ == Kind::wide) return Decimal128{load<Int128>(storage()), exponent_};
    return std::nullopt;
  }

 private:
  friend class BigDecimal;

  static Number stored_at(const char* place, int32_t exponent, Kind kind) {
    return Number(reinterpret_cast<intptr_t>(place), exponent, kind);
  }
  const char* storage() const { return reinterpret_cast<const char*>(word_); }

  // table/kernels_numbers.h writes these as two words.
  int64_t word_;
  int32_t exponent_;
  Kind kind_;
};

namespace number_detail {

int compare_any(Number a, Number b);
Number add_any(Number a, Number b, Arena& arena);
Number multiply_any(Number a, Number b, Arena& arena);

// Gives two small numbers one exponent, if 64 bits allow.
inline bool align_small(Number a, Number b, int64_t& x, int64_t& y) {
  if (!a.is_small() || !b.is_small()) return false;
  const int32_t exponent = std::min(a.exponent(), b.exponent());
  x = a.coefficient();
  y = b.coefficient();
  return scale_up(x, a.exponent() - exponent) && scale_up(y, b.exponent() - exponent);
}

}  // namespace number_detail

// -1, 0 or 1. Neither may be missing.
inline int compare(Number a, Number b) {
  int64_t x, y;
  return number_detail::align_small(a, b, x, y) ? (x > y) - (x < y) : number_detail::compare_any(a, b);
}

// The result of arithmetic is missing if an operand is. It is also missing if an operand is infinite, which
// callers are to report as an error.
inline Number add(Number a, Number b, Arena& arena) {
  int64_t x, y, sum;
  if (number_detail::align_small(a, b, x, y) && !__builtin_add_overflow(x, y, &sum)) {
    return Number(sum, std::min(a.exponent(), b.exponent()));
  }
  return number_detail::add_any(a, b, arena);
}

inline Number multiply(Number a, Number b, Arena& arena) {
  if (!a.is_small() || !b.is_small()) return number_detail::multiply_any(a, b, arena);
  return {{Int128{a.coefficient()} * b.coefficient(), a.exponent() + b.exponent()}, arena};
}

inline Number negate(Number a, Arena& arena) { return multiply(a, Number(-1), arena); }
inline Number subtract(Number a, Number b, Arena& arena) { return add(a, negate(b, arena), arena); }

inline constexpr int quotient_digits = 15;
// Rounds half to even, to quotient_digits or to a whole number if that is longer. Missing if b is zero.
Number divide(Number a, Number b, Arena& arena);

}  // namespace fanfold
