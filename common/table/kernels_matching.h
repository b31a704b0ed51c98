// Turns text into bit masks. It is a part of kernels.cpp, and so is read once for each instruction set.
#include <hwy/highway.h>

#include "base/text.h"

HWY_BEFORE_NAMESPACE();
namespace fanfold::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr uint64_t all_bits = ~uint64_t{0};

// A piece of text that is compared at once, and which of its bytes were equal.
#if HWY_TARGET == HWY_SCALAR
// Highway's portable target has one lane, but a word holds eight.
constexpr size_t piece_size = 8;
using Equal = uint64_t;

HWY_INLINE Equal equal(const char* piece, char byte) {
  constexpr uint64_t low_bits = 0x7F * each_byte;
  const uint64_t difference = load<uint64_t>(piece) ^ static_cast<uint8_t>(byte) * each_byte;
  return ~(((difference & low_bits) + low_bits) | difference | low_bits);
}
HWY_INLINE Equal either(Equal a, Equal b) { return a | b; }
HWY_INLINE uint64_t bits_of(Equal bytes) { return bytes * 0x0002040810204081 >> 56; }
#else
using ByteTag = hn::CappedTag<uint8_t, 64>;
constexpr size_t piece_size = hn::MaxLanes(ByteTag());
using Equal = hn::Mask<ByteTag>;

HWY_INLINE Equal equal(const char* piece, char byte) {
  return hn::Eq(hn::LoadU(ByteTag(), reinterpret_cast<const uint8_t*>(piece)), hn::Set(ByteTag(), byte));
}
HWY_INLINE Equal either(Equal a, Equal b) { return hn::Or(a, b); }
HWY_INLINE uint64_t bits_of(Equal bytes) {
  uint64_t bits = 0;
  hn::StoreMaskBits(ByteTag(), bytes, reinterpret_cast<uint8_t*>(&bits));
  asm("" : "+r"(bits));  // on Zen 4, a mask is stored sooner by way of a general register
  return bits;
}
#endif

// A bit for each of the 64 bytes at `text` that equals any of those given.
template <class... Chars>
HWY_INLINE uint64_t match(const char* text, char byte, Chars... others) {
  uint64_t mask = 0;
  HWY_UNROLL(8)
  for (size_t at = 0; at < 64; at += piece_size) {
    Equal found = equal(text + at, byte);
    ((found = either(found, equal(text + at, others))), ...);
    mask |= bits_of(found) << at;
  }
  return mask;
}

HWY_INLINE int lowest_bit(uint64_t bits) {
#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3_DL
  return static_cast<int>(_tzcnt_u64(bits));
#else
  return __builtin_ctzll(bits | uint64_t{1} << 63);
#endif
}

}  // namespace
}  // namespace fanfold::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
