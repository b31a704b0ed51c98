// Reads short numbers, one in each lane. It is a part of kernels.cpp, and so is read once for each
// instruction set. NumberParser says what a number is: this gives the same, or gives up.
#include "base/number.h"

HWY_BEFORE_NAMESPACE();
namespace fanfold::HWY_NAMESPACE {
namespace {

#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3_DL
// Of eight digits in each word, the first in the lowest byte.
HWY_INLINE WordVector value_of_digits(WordVector digits) {
  const hn::Repartition<uint16_t, WordTag> pairs;
  const hn::Repartition<uint32_t, WordTag> quads;
  const auto twos = hn::ShiftRight<8>(hn::Mul(hn::BitCast(pairs, digits), hn::Set(pairs, 10 << 8 | 1)));
  const auto fours = hn::ShiftRight<16>(hn::Mul(hn::BitCast(quads, twos), hn::Set(quads, 100 << 16 | 1)));
  return hn::Add(hn::MulEven(fours, hn::Set(quads, 10'000)),
                 hn::ShiftRight<32>(hn::BitCast(word_tag, fours)));
}

// From each cell's last eight bytes and its size. Returns whether all are numbers, or empty.
HWY_INLINE bool parse_lanes(WordVector text, WordVector size, char point, Number* out) {
  const hn::Repartition<uint8_t, WordTag> byte_tag;
  const auto all = [](uint64_t word) HWY_ATTR { return hn::Set(word_tag, word); };
  const auto where = [](auto mask) HWY_ATTR { return hn::VecFromMask(word_tag, mask); };
  const auto bytes_where = [=](auto mask)
                               HWY_ATTR { return hn::BitCast(word_tag, hn::VecFromMask(byte_tag, mask)); };

  const WordVector empty = where(hn::Eq(size, all(0)));
  const WordVector unused_bits = hn::ShiftLeft<3>(all(8) - size) & all(63);
  const WordVector negative = hn::AndNot(empty, where(hn::Eq((text >> unused_bits) & all(0xFF), all('-'))));
  const WordVector kept = hn::AndNot(empty, (all(all_bits) ^ (negative & all(0xFF))) << unused_bits);
  const WordVector digits = (text ^ all('0' * each_byte)) & kept;
  const auto digit_bytes = hn::BitCast(byte_tag, digits);
  const WordVector points = bytes_where(hn::Eq(digit_bytes, hn::Set(byte_tag, point ^ '0')));
  const WordVector point_bits = points & all(each_byte);
  const WordVector before = hn::AndNot(where(hn::Eq(points, all(0))), point_bits - all(1));
  const WordVector after = hn::Not(before | points);
  const WordVector wrong =
      hn::AndNot(points, hn::BitCast(word_tag, hn::SaturatedSub(digit_bytes, hn::Set(byte_tag, 9)))) |
      (point_bits & (point_bits - all(1))) | hn::AndNot(empty, where(hn::Eq(kept, points))) |
      hn::ShiftRight<3>(size - all(1) - empty);

  const WordVector value = value_of_digits(hn::ShiftLeft<8>(digits & before) | (digits & after));
  const WordVector places = hn::SumsOf8(hn::BitCast(byte_tag, after & all(each_byte))) & all(7);
  const WordVector exponent_and_kind =
      ((all(0) - places) & all(UINT32_MAX)) |
      (empty & all(uint64_t{static_cast<uint32_t>(Number::Kind::missing)} << 32));
  hn::StoreInterleaved2((value ^ negative) - negative, exponent_and_kind, word_tag,
                        reinterpret_cast<uint64_t*>(out));
  return !any_bit(wrong);
}

size_t parse_short_numbers(std::span<const std::string_view> cells, char point, Number* out) {
  constexpr size_t at_once = 64;
  alignas(64) uint64_t texts[at_once], sizes[at_once];
  size_t done = 0;
  // A column of long numbers is given up on before any is copied.
  while (cells.size() - done >= word_lanes && cells[done].size() <= 8) {
    const size_t count = std::min(at_once, (cells.size() - done) / word_lanes * word_lanes);
    HWY_UNROLL(4)
    for (size_t i = 0; i < count; ++i) {
      const std::string_view cell = cells[done + i];
      texts[i] = load<uint64_t>(cell.data() + cell.size() - 8);
      sizes[i] = cell.size();
    }
    for (size_t i = 0; i < count; i += word_lanes, done += word_lanes) {
      if (!parse_lanes(hn::Load(word_tag, texts + i), hn::Load(word_tag, sizes + i), point, out + done))
        return done;
    }
  }
  return done;
}
#else
// Two lanes are no quicker than NumberParser.
size_t parse_short_numbers(std::span<const std::string_view>, char, Number*) { return 0; }
#endif

}  // namespace
}  // namespace fanfold::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
