#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "base/buffer.h"
#include "base/text.h"

namespace fanfold {

// One register of SSE2 or NEON, which every processor has. A comparison sets all the bits of a byte, or none.
using Bytes = signed char __attribute__((vector_size(16)));
using Words = uint64_t __attribute__((vector_size(16)));

inline Bytes all_bytes(char byte) { return Bytes{} + static_cast<signed char>(byte); }

inline bool any(Bytes bytes) {
  const auto words = std::bit_cast<Words>(bytes);
  return (words[0] | words[1]) != 0;
}

// Sets the first `count` bytes, of 16 at most.
inline Bytes first_bytes(size_t count) {
  static constexpr std::array<uint64_t, 4> ones_then_zeros{~uint64_t{0}, ~uint64_t{0}, 0, 0};
  return load<Bytes>(reinterpret_cast<const char*>(&ones_then_zeros[2]) - count);
}

// Whether `test`, which compares 16 bytes at once, holds for any byte of the padded text.
template <class Test>
[[gnu::always_inline]] inline bool any_byte(std::string_view padded, Test test) {
  for (; padded.size() > sizeof(Bytes); padded.remove_prefix(sizeof(Bytes))) {
    if (any(test(load<Bytes>(padded.data())))) return true;
  }
  return any(test(load<Bytes>(padded.data())) & first_bytes(padded.size()));
}

// How many bytes from `start` on pass test(unit, place), where the unit's type is one byte or 16.
template <class Test>
uint64_t count_bytes(std::string_view text, size_t start, Test test) {
  uint64_t count = 0;
  size_t at = start;
  while (at + sizeof(Bytes) <= text.size()) {
    // So few rounds that the sum of all 16 counts fits a byte.
    Bytes counts{};
    for (int round = 0; round < 15 && at + sizeof(Bytes) <= text.size(); ++round, at += sizeof(Bytes))
      counts -= test(Bytes{}, &text[at]);
    const auto words = std::bit_cast<Words>(counts);
    count += (words[0] + words[1]) * each_byte >> 56;
  }
  for (; at < text.size(); ++at) count += test(int8_t{}, &text[at]);
  return count;
}

}  // namespace fanfold
