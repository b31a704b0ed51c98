#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

#include "base/buffer.h"

namespace fanfold::expr {

// Short text in two words, so that it is hashed and compared without a branch on its length.
struct TextKey {
  static constexpr size_t longest = 15;

  uint64_t low = 0;
  uint64_t high = 0;  // its top byte is 1 + the size, so no text's key is all zeros

  // Of padded text, `longest` at most.
  static TextKey of(std::string_view text) {
    static constexpr std::array<uint64_t, 4> ones_then_zeros{~uint64_t{0}, ~uint64_t{0}, 0, 0};
    const char* mask = reinterpret_cast<const char*>(&ones_then_zeros[2]) - text.size();
    return {load<uint64_t>(text.data()) & load<uint64_t>(mask),
            (load<uint64_t>(text.data() + 8) & load<uint64_t>(mask + 8)) | (text.size() + 1) << 56};
  }

  bool operator==(const TextKey& other) const { return ((low ^ other.low) | (high ^ other.high)) == 0; }
  uint64_t hash() const {
    const auto product =
        static_cast<unsigned __int128>(low ^ 0x9E3779B97F4A7C15) * (high ^ 0xD6E8FEB86659FD93);
    return static_cast<uint64_t>(product ^ product >> 64) ^ high;
  }
};

}  // namespace fanfold::expr
