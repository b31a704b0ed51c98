#pragma once

#include <cstdint>
#include <string_view>

namespace fanfold {

struct Character {
  int32_t code;  // negative for an invalid byte
  size_t size;
};

// Of text that is not empty. Inline, as a call to a library would take longer than the work.
inline Character first_character(std::string_view text) {
  const int32_t lead = static_cast<uint8_t>(text[0]);
  if (lead < 0x80) return {lead, 1};
  // Above 0x3F unless the byte is there and continues a character.
  const auto bits = [&](size_t at) {
    return at < text.size() ? static_cast<uint8_t>(text[at]) ^ 0x80 : 0xFF;
  };
  if (lead < 0xE0) {
    if (lead >= 0xC2 && bits(1) < 0x40) return {(lead & 0x1F) << 6 | bits(1), 2};
  } else if (lead < 0xF0) {
    const int32_t code = (lead & 0xF) << 12 | bits(1) << 6 | bits(2);
    if ((bits(1) | bits(2)) < 0x40 && code >= 0x800 && code >> 11 != 0xD800 >> 11) return {code, 3};
  } else {
    const int32_t code = (lead & 0xF) << 18 | bits(1) << 12 | bits(2) << 6 | bits(3);
    if ((bits(1) | bits(2) | bits(3)) < 0x40 && code >= 0x10000 && code < 0x110000) return {code, 4};
  }
  return {-1, 1};
}

inline bool continues_character(char byte) { return (byte & 0xC0) == 0x80; }

}  // namespace fanfold
