#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/buffer.h"

// Text is UTF-8 where it is valid. Any other byte is a character of its own, and passes through unchanged.
// Nothing here depends on the locale or needs padding.
namespace fanfold {

inline constexpr uint64_t each_byte = 0x0101010101010101;

inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

constexpr bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }
constexpr char ascii_lower(char byte) { return byte >= 'A' && byte <= 'Z' ? byte + ('a' - 'A') : byte; }
constexpr bool is_ascii_letter(char byte) { return ascii_lower(byte) >= 'a' && ascii_lower(byte) <= 'z'; }
bool equal_ignoring_ascii_case(std::string_view a, std::string_view b);
bool is_ascii(std::string_view text);

// Nothing unless all of the text is one that the type holds.
template <class Integer>
std::optional<Integer> whole_number(std::string_view text) {
  Integer number = 0;
  const auto [end, problem] = std::from_chars(text.begin(), text.end(), number);
  return problem == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}
// "1 row", "2 rows".
inline std::string counted(uint64_t count, std::string_view noun) {
  return (std::to_string(count) + ' ').append(noun).append(count == 1 ? "" : "s");
}

// The bytes of the valid character that starts the text, or 0 if none does.
size_t utf8_length(std::string_view text);
// The bytes before the first invalid one.
size_t valid_utf8_prefix(std::string_view text);
inline bool is_valid_utf8(std::string_view text) {
  return is_ascii(text) || valid_utf8_prefix(text) == text.size();
}
size_t character_count(std::string_view text);
// The bytes that so many characters take, or the whole size if there are fewer.
size_t character_offset(std::string_view text, size_t characters);
// Columns on a terminal.
size_t display_width(std::string_view text);
// LF, CRLF and CR each count once. `after_cr` says that a CR comes just before `text`.
uint64_t count_line_ends(std::string_view text, bool after_cr = false);
// Safe for a terminal: control characters and invalid bytes are spelt as escapes.
std::string printable(std::string_view text);

}  // namespace fanfold
