#include "base/text.h"

#include <fmt/core.h>
#include <utf8proc.h>

#include <algorithm>

#include "base/bytes.h"
#include "base/utf8.h"

namespace fanfold {
namespace {

constexpr uint64_t high_bits = each_byte * 0x80;

const uint8_t* bytes_of(std::string_view text) { return reinterpret_cast<const uint8_t*>(text.data()); }

size_t ascii_prefix(std::string_view text) {
  size_t at = 0;
  while (at + 8 <= text.size() && (load<uint64_t>(&text[at]) & high_bits) == 0) at += 8;
  while (at < text.size() && bytes_of(text)[at] < 0x80) ++at;
  return at;
}

// Whether any of 16 bytes is wrong in UTF-8, given the three before it.
bool has_invalid_byte(const char* place) {
  // With the top bit flipped, signed bytes compare as unsigned ones.
  const auto flipped = [](int byte) { return static_cast<signed char>(byte ^ 0x80); };
  const auto before = [&](int distance) { return load<Bytes>(place - distance) ^ flipped(0); };
  const Bytes byte = before(0), last = before(1);
  const Bytes must_continue =
      (last >= flipped(0xC0)) | (before(2) >= flipped(0xE0)) | (before(3) >= flipped(0xF0));
  const Bytes from_a0 = byte >= flipped(0xA0), from_90 = byte >= flipped(0x90);
  const Bytes out_of_range = ((last == flipped(0xE0)) & ~from_a0) | ((last == flipped(0xED)) & from_a0) |
                             ((last == flipped(0xF0)) & ~from_90) | ((last == flipped(0xF4)) & from_90);
  return any((must_continue ^ (load<Bytes>(place) < -0x40)) | out_of_range | ((byte | 1) == flipped(0xC1)) |
             (byte > flipped(0xF4)));
}

}  // namespace

bool equal_ignoring_ascii_case(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, ascii_lower, ascii_lower);
}

bool is_ascii(std::string_view text) {
  const size_t size = text.size();
  uint64_t seen = 0;
  if (size >= 8) {
    size_t at = 0;
    for (; at + 32 < size; at += 32) {
      const Words words = load<Words>(&text[at]) | load<Words>(&text[at + 16]);
      if (((words[0] | words[1]) & high_bits) != 0) return false;
    }
    for (; at < size - 8; at += 8) seen |= load<uint64_t>(&text[at]);
    seen |= load<uint64_t>(&text[size - 8]);
  } else if (size >= 4) {
    seen = load<uint32_t>(text.data()) | load<uint32_t>(&text[size - 4]);
  } else {
    for (const char byte : text) seen |= static_cast<uint8_t>(byte);
  }
  return (seen & high_bits) == 0;
}

size_t utf8_length(std::string_view text) {
  if (text.empty()) return 0;
  const auto [code, size] = first_character(text);
  return code < 0 ? 0 : size;
}

size_t valid_utf8_prefix(std::string_view text) {
  size_t at = ascii_prefix(text);
  const auto step_to = [&](size_t end) {
    for (size_t size = 0; at < end && (size = utf8_length(text.substr(at))) > 0;) at += size;
    return at;
  };
  constexpr size_t looked_back = 3;
  if (step_to(looked_back) < looked_back) return at;
  const size_t start = at;
  while (at + sizeof(Bytes) <= text.size() && !has_invalid_byte(&text[at])) at += sizeof(Bytes);
  // The last character may be unfinished.
  while (at > start && continues_character(text[--at])) {
  }
  return step_to(text.size());
}

size_t character_count(std::string_view text) {
  if (is_ascii(text)) return text.size();
  for (size_t count = 0;; ++count) {
    const size_t valid = valid_utf8_prefix(text);
    count += count_bytes(text.substr(0, valid), 0,
                         [](auto unit, const char* place) { return load<decltype(unit)>(place) >= -0x40; });
    if (valid == text.size()) return count;
    text.remove_prefix(valid + 1);
  }
}

size_t character_offset(std::string_view text, size_t characters) {
  if (characters >= text.size()) return text.size();
  size_t at = ascii_prefix(text.substr(0, characters));
  for (characters -= at; characters > 0 && at < text.size(); --characters) {
    at += first_character(text.substr(at)).size;
  }
  return at;
}

size_t display_width(std::string_view text) {
  size_t width = 0;
  while (!text.empty()) {
    const auto [code, size] = first_character(text);
    width += code < 0 || (code >= ' ' && code < 0x7F) ? 1 : utf8proc_charwidth(code);
    text.remove_prefix(size);
  }
  return width;
}

uint64_t count_line_ends(std::string_view text, bool after_cr) {
  if (text.empty()) return 0;
  const auto ends_line = [](auto byte, auto before) {
    return (byte == '\r') | ((byte == '\n') & (before != '\r'));
  };
  return ends_line(text[0], after_cr ? '\r' : '\0') + count_bytes(text, 1, [&](auto unit, const char* place) {
           return ends_line(load<decltype(unit)>(place), load<decltype(unit)>(place - 1));
         });
}

std::string printable(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const auto [code, size] = first_character(text);
    if (code == '\n' || code == '\r' || code == '\t') {
      result += code == '\n' ? "\\n" : code == '\r' ? "\\r" : "\\t";
    } else if (code < ' ' || code == 0x7F) {
      result += fmt::format("\\x{:02x}", bytes_of(text)[0]);
    } else if (code >= 0x80 && code < 0xA0) {
      result += fmt::format("\\u{:04x}", code);
    } else {
      result += text.substr(0, size);
    }
    text.remove_prefix(size);
  }
  return result;
}

}  // namespace fanfold
