#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <string_view>

#include "base/buffer.h"
#include "base/text.h"

namespace fanfold {

inline constexpr std::string_view usual_separators = ",;\t|";
inline constexpr size_t max_columns = 100'000;
inline constexpr size_t max_row_size = 16 << 20;

// How one file spells its cells. A separator of '\n' makes each line one cell.
class Dialect {
 public:
  enum Kind : uint8_t { is_space = 1, is_separator = 2, is_line_end = 4, is_quote = 8 };

  explicit Dialect(char separator = ',', std::optional<char> quote = '"', bool keep_spaces = false);

  char separator() const { return separator_; }
  std::optional<char> quote() const { return quote_; }
  bool keeps_spaces() const { return keep_spaces_; }
  uint8_t kind(char byte) const { return kinds_[static_cast<uint8_t>(byte)]; }
  bool ends_cell(char byte) const { return (kind(byte) & (is_separator | is_line_end)) != 0; }
  bool may_start_blank(char byte) const {
    return (kind(byte) & (is_space | is_separator | is_line_end)) != 0;
  }

  // Whether the row at `row`, which a line end follows somewhere, is nothing but separators and spaces.
  bool is_blank(const char* row) const {
    while ((kind(*row) & (is_space | is_separator)) != 0) ++row;
    return kind(*row) == is_line_end;
  }

  std::string_view trim(std::string_view text) const {
    const char* begin = text.data();
    const char* end = begin + text.size();
    while (begin < end && kind(*begin) == is_space) ++begin;
    while (begin < end && kind(end[-1]) == is_space) --end;
    return {begin, end};
  }

  // The same for padded text, with no branch on how many spaces there are, up to seven.
  [[gnu::always_inline]] std::string_view trim_padded(std::string_view text) const {
    if (kind(' ') != is_space) return trim(text);
    constexpr uint64_t spaces = each_byte * ' ';
    const char* const end = text.data() + text.size();
    const size_t before = std::countr_zero((load<uint64_t>(text.data()) ^ spaces) | uint64_t{1} << 63) / 8;
    const size_t after = std::countl_zero((load<uint64_t>(end - 8) ^ spaces) | 1) / 8;
    const uint8_t edges = kind(*(text.data() + before)) | kind(*(end - after - 1));
    text.remove_prefix(std::min(before, text.size()));
    text.remove_suffix(std::min(after, text.size()));
    return (((edges & is_space) != 0) & !text.empty()) ? trim(text) : text;
  }

  bool is_quoted(std::string_view cell) const {
    cell = trim(cell);
    return !cell.empty() && kind(cell[0]) == is_quote;
  }

  // The value of a well-formed cell: a part of it where that can be, or else a copy in `arena`.
  std::string_view value(std::string_view cell, Arena& arena) const {
    const std::string_view core = trim(cell);
    if (!core.empty() && kind(core[0]) == is_quote) return unquote(cell, core, arena);
    return keep_spaces_ ? cell : core;
  }

 private:
  std::string_view unquote(std::string_view cell, std::string_view core, Arena& arena) const;

  std::array<uint8_t, 256> kinds_{};
  char separator_;
  std::optional<char> quote_;
  bool keep_spaces_;
};

// The grammar, a byte at a time: for headers, and for places whose state is not known. The vector scanner
// in kernels.cpp is the same grammar, 64 bytes at a time.
enum class ParseState : uint8_t { cell_start, bare, quoted, after_quote, after_spaces, malformed };

// A byte that ends a cell leads to cell_start, unless it is inside quotes.
inline ParseState next_state(ParseState state, uint8_t kind) {
  using enum ParseState;
  if (state == quoted) return kind == Dialect::is_quote ? after_quote : quoted;
  if (state == malformed) return malformed;
  if ((kind & (Dialect::is_separator | Dialect::is_line_end)) != 0) return cell_start;
  if (state == bare) return bare;
  if (kind == Dialect::is_space) return state == cell_start ? cell_start : after_spaces;
  if (kind == Dialect::is_quote) return state == after_spaces ? malformed : quoted;
  return state == cell_start ? bare : malformed;
}

}  // namespace fanfold
