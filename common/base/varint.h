#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

#include "base/buffer.h"

// Unsigned integers in seven bits a byte, the lowest first. The top bit says that more follow.
namespace fanfold {

inline constexpr size_t longest_varint = 10;

template <class Unsigned>
char* store_varint(char* to, Unsigned value) {
  for (; value >= 0x80; value >>= 7) *to++ = static_cast<char>(value | 0x80);
  *to++ = static_cast<char>(value);
  return to;
}

// Only for bytes that this process wrote.
inline uint64_t take_varint(const char*& from) {
  uint64_t value = static_cast<uint8_t>(*from++);
  if (value < 0x80) [[likely]]
    return value;
  value &= 0x7F;
  for (int shift = 7;; shift += 7) {
    const uint64_t byte = static_cast<uint8_t>(*from++);
    value |= (byte & 0x7F) << shift;
    if (byte < 0x80) return value;
  }
}

inline void append_varint(Buffer& out, uint64_t value) {
  out.set_end(store_varint(out.room(longest_varint), value));
}

inline void append_sized(Buffer& out, std::string_view bytes) {
  append_varint(out, bytes.size());
  out.append(bytes);
}

// What a ByteReader throws. Whoever knows where the bytes came from turns it into an Error.
struct Malformed {};

// Reads bytes that may be damaged.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  std::string_view& rest() { return rest_; }
  std::string_view bytes(uint64_t size) {
    if (size > rest_.size()) throw Malformed{};
    const std::string_view taken(rest_.data(), size);
    rest_.remove_prefix(size);
    return taken;
  }
  template <class Unsigned = uint64_t>
  Unsigned varint() {
    // Most fit a word, which a wide type would be slow to fill.
    uint64_t low = 0;
    size_t at = 0;
    for (const size_t most = std::min<size_t>(rest_.size(), sizeof(Unsigned) < 8 ? 4 : 9); at < most; ++at) {
      low |= uint64_t{rest_[at] & 0x7FU} << 7 * at;
      if ((rest_[at] & 0x80) != 0) continue;
      rest_.remove_prefix(at + 1);
      return low;
    }
    Unsigned value = low;
    for (; at < rest_.size() && 7 * at < 8 * sizeof value; ++at) {
      const auto byte = static_cast<uint8_t>(rest_[at]);
      value |= static_cast<Unsigned>(byte & 0x7F) << 7 * at;
      if (byte >= 0x80) continue;
      rest_.remove_prefix(at + 1);
      return value;
    }
    throw Malformed{};
  }
  std::string_view sized() { return bytes(varint()); }

 private:
  std::string_view rest_;
};

}  // namespace fanfold
