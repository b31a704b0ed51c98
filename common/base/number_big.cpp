#include "base/number_big.h"

#include <boost/multiprecision/cpp_int.hpp>

#include "base/number_quotient.h"

namespace fanfold {
namespace {

namespace mp = boost::multiprecision;
// Up to 512 bits need no allocation.
using BigInteger = mp::number<mp::cpp_int_backend<512>, mp::et_off>;

// In an Arena, a big coefficient is this and then its limbs.
struct Stored {
  uint32_t limbs;
  uint32_t negative;

  size_t limb_bytes() const { return limbs * sizeof(mp::limb_type); }
};

constexpr int chunk_digits = 18;

BigInteger scaled(BigInteger value, int32_t places) {
  for (; places > 0; places -= chunk_digits) value *= powers_of_ten<uint64_t>[std::min(places, chunk_digits)];
  return value;
}

int32_t digit_count(const BigInteger& magnitude) {
  auto count = static_cast<int32_t>(uint64_t{mp::msb(magnitude)} * 30102 / 100000) + 1;  // never too many
  for (BigInteger limit = scaled(1, count); magnitude >= limit; limit *= 10) ++count;
  return count;
}

}  // namespace

class BigDecimal {
 public:
  BigDecimal(BigInteger value, int32_t power) : coefficient(std::move(value)), exponent(power) {}

  explicit BigDecimal(Number number) : exponent(number.exponent()) {
    if (const auto narrow = number.to_decimal128()) {
      coefficient = narrow->coefficient;
      return;
    }
    const auto stored = load<Stored>(number.storage());
    coefficient.backend().resize(stored.limbs, stored.limbs);
    std::memcpy(coefficient.backend().limbs(), number.storage() + sizeof stored, stored.limb_bytes());
    coefficient.backend().sign(stored.negative != 0);
  }

  Number to_number(Arena& arena) const {
    if (coefficient.is_zero()) return Number(0);
    if (mp::msb(abs(coefficient)) < 127) return {{coefficient.convert_to<Int128>(), exponent}, arena};
    const Stored stored{static_cast<uint32_t>(coefficient.backend().size()), coefficient.sign() < 0};
    char* place = arena.allocate(sizeof stored + stored.limb_bytes());
    std::memcpy(store(place, stored), coefficient.backend().limbs(), stored.limb_bytes());
    return Number::stored_at(place, exponent, Number::Kind::big);
  }

  BigInteger at_exponent(int32_t lower) const { return scaled(coefficient, exponent - lower); }

  BigInteger coefficient;
  int32_t exponent;
};

bool Number::is_negative() const {
  if (kind_ == Kind::big) return load<Stored>(storage()).negative != 0;
  return kind_ == Kind::wide ? load<Int128>(storage()) < 0 : word_ < 0;
}

namespace big {

int compare(Number a, Number b) {
  const int32_t exponent = std::min(a.exponent(), b.exponent());
  const int order = BigDecimal(a).at_exponent(exponent).compare(BigDecimal(b).at_exponent(exponent));
  return (order > 0) - (order < 0);
}

Number add(Number a, Number b, Arena& arena) {
  const int32_t exponent = std::min(a.exponent(), b.exponent());
  return BigDecimal(BigDecimal(a).at_exponent(exponent) + BigDecimal(b).at_exponent(exponent), exponent)
      .to_number(arena);
}

Number multiply(Number a, Number b, Arena& arena) {
  return BigDecimal(BigDecimal(a).coefficient * BigDecimal(b).coefficient, a.exponent() + b.exponent())
      .to_number(arena);
}

Number divide(Number a, Number b, Arena& arena) {
  const BigInteger x = abs(BigDecimal(a).coefficient), y = abs(BigDecimal(b).coefficient);
  const int32_t longer = digit_count(x) - digit_count(y), apart = a.exponent() - b.exponent();
  const int32_t exponent = quotient_exponent(apart + longer + (scaled(x, -longer) >= scaled(y, longer)));
  const BigInteger quotient = divide_half_to_even(scaled(x, apart - exponent), scaled(y, exponent - apart));
  return BigDecimal(a.is_negative() != b.is_negative() ? -quotient : quotient, exponent).to_number(arena);
}

Number from_digits(bool negative, std::string_view digits, int32_t exponent, Arena& arena) {
  BigInteger value;
  for (size_t at = 0; at < digits.size(); at += chunk_digits) {
    const std::string_view chunk = digits.substr(at, chunk_digits);
    uint64_t part = 0;
    for (const char digit : chunk) part = part * 10 + (digit - '0');
    value *= powers_of_ten<uint64_t>[chunk.size()];
    value += part;
  }
  return BigDecimal(negative ? -value : value, exponent).to_number(arena);
}

std::string digits(Number number) { return abs(BigDecimal(number).coefficient).str(); }

}  // namespace big
}  // namespace fanfold
