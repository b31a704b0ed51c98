#include "base/number_key.h"

#include <bit>
#include <string>

#include "base/number_big.h"
#include "base/number_printing.h"
#include "base/text.h"
#include "base/varint.h"

// A positive number is a tag that gives its scale, the count of base-100 digits before the point, and then
// those digits: each doubled, plus one unless it is the last. A negative number is the complement of that.
namespace fanfold {
namespace {

constexpr uint8_t missing_tag = 0x01;
constexpr uint8_t zero_tag = 0x80;
constexpr uint8_t tiny_tag = 0x81;  // after this tag and the next, the scale takes four bytes
constexpr uint8_t huge_tag = 0xEF;
constexpr uint8_t infinite_tag = last_number_tag;
constexpr int32_t scale_bias = 0xB0;
constexpr int32_t most_scale = 100'000;
constexpr uint32_t sign_bit = 0x80000000;

// The base-100 digits of a value below 10^8, one in each byte, in the order of writing.
uint64_t spread_pairs(uint32_t value) {
  const uint32_t high = value / 10000, low = value % 10000;
  return high / 100 | high % 100 << 8 | low / 100 << 16 | low % 100 << 24;
}

bool encode_short(Number number, Buffer& out) {
  constexpr uint64_t ten_to_8 = 100'000'000;
  if (!number.is_small() || number.is_zero() || std::abs(number.exponent()) > 40) return false;
  const UInt128 even = magnitude(number.coefficient()) * (number.exponent() & 1 ? 10 : 1);
  if (even >= ten_to_8 * ten_to_8) return false;
  const auto value = static_cast<uint64_t>(even);
  uint64_t pairs = spread_pairs(value / ten_to_8) | spread_pairs(value % ten_to_8) << 32;
  const int leading_zeros = std::countr_zero(pairs) / 8;
  pairs >>= 8 * leading_zeros;
  const int last = (std::bit_width(pairs) - 1) / 8;
  const uint64_t flip = number.coefficient() >> 63;
  char* place = out.room(9);
  *place = static_cast<char>((scale_bias + 8 - leading_zeros + (number.exponent() >> 1)) ^ flip);
  store(place + 1, (2 * pairs + each_byte - (uint64_t{1} << 8 * last)) ^ flip);
  out.set_end(place + 2 + last);
  return true;
}

}  // namespace

void encode_number(Number number, Buffer& out) {
  if (encode_short(number, out)) return;
  const uint8_t flip = number.is_negative() ? 0xFF : 0;
  const auto put = [&](uint8_t byte) { out.push_back(static_cast<char>(byte ^ flip)); };
  if (number.is_missing()) return put(missing_tag);
  if (number.is_zero()) return put(zero_tag);
  if (number.is_infinite()) return put(infinite_tag);

  const SignificantDigits significant(number);
  const int32_t scale = (significant.whole_digits() + 1) >> 1;
  const auto tag = static_cast<uint8_t>(std::clamp<int32_t>(scale + scale_bias, tiny_tag, huge_tag));
  put(tag);
  if (tag == tiny_tag || tag == huge_tag) {
    for (int shift = 24; shift >= 0; shift -= 8) put((scale ^ sign_bit) >> shift);
  }
  const int32_t count = significant.digits().size();
  const auto digit = [&](int32_t at) { return at >= 0 && at < count ? significant.digits()[at] - '0' : 0; };
  for (int32_t at = -(significant.whole_digits() & 1); at < count; at += 2) {
    put(2 * (10 * digit(at) + digit(at + 1)) + (at + 2 < count));
  }
}

Number decode_number(std::string_view& bytes, Arena& arena) {
  uint8_t flip = 0;
  const auto take = [&]() -> uint8_t {
    if (bytes.empty()) throw Malformed{};
    const char byte = bytes[0];
    bytes.remove_prefix(1);
    return byte ^ flip;
  };
  uint8_t tag = take();
  if (tag == missing_tag) return Number::missing();
  if (tag == zero_tag) return Number(0);
  const bool negative = tag < zero_tag;
  flip = negative ? 0xFF : 0;
  tag ^= flip;
  if (tag == infinite_tag) return Number::infinity(negative);

  int32_t scale = tag - scale_bias;
  if (tag == tiny_tag || tag == huge_tag) {
    uint32_t stored = 0;
    for (int i = 0; i < 4; ++i) stored = stored << 8 | take();
    scale = static_cast<int32_t>(stored ^ sign_bit);
    if (scale < -most_scale || scale > most_scale) throw Malformed{};
  }
  const auto take_pair = [&] {
    const uint8_t pair = take();
    if (pair / 2 > 99) throw Malformed{};
    return pair;
  };
  Int128 value = 0;
  uint8_t byte = 1;
  for (int pairs = 0; pairs < 19 && (byte & 1) != 0; ++pairs, --scale) {
    byte = take_pair();
    value = value * 100 + byte / 2;
  }
  if ((byte & 1) == 0) return {{negative ? -value : value, 2 * scale}, arena};

  std::string digits = to_string(Number({value, 0}, arena));
  for (; (byte & 1) != 0; --scale) {
    byte = take_pair();
    digits += {static_cast<char>('0' + byte / 20), static_cast<char>('0' + byte / 2 % 10)};
  }
  return big::from_digits(negative, digits, 2 * scale, arena);
}

}  // namespace fanfold
