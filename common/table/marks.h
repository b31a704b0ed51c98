#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <string_view>

#include "base/buffer.h"
#include "table/dialect.h"

namespace fanfold {

// The structure of some text that begins at a row's start, as one bit for each byte. Nothing inside quotes
// is marked, and both bytes of a CRLF are.
class Marks {
 public:
  // The text is padded, and must outlive these marks' use.
  void scan(std::string_view text, const Dialect& dialect);

  // How many cell ends lie before `offset`.
  int32_t rank(size_t offset) const {
    return ranks[offset / 64] + std::popcount(cell_ends[offset / 64] & ((uint64_t{1} << offset % 64) - 1));
  }
  // The first at or after `offset`, which is below rows_size.
  size_t next_row_end(size_t offset) const { return next_bit(row_ends, offset); }
  size_t next_cell_end(size_t offset) const { return next_bit(cell_ends, offset); }
  size_t count_row_ends(size_t from, size_t to) const;

  uint64_t* cell_ends = nullptr;  // separators and line ends
  uint64_t* row_ends = nullptr;
  int32_t* ranks = nullptr;  // the cell ends before each word
  size_t words = 0;
  size_t rows_size = 0;  // the bytes up to and with the last row end
  size_t line_ends = 0;  // inside quotes too
  bool has_quotes = false;
  bool has_doubled_quotes = false;
  // Where the scan stopped: just after a closing quote that text follows.
  std::optional<size_t> text_after_quote;

 private:
  static size_t next_bit(const uint64_t* mask, size_t offset) {
    size_t word = offset / 64;
    uint64_t bits = mask[word] & ~uint64_t{0} << offset % 64;
    while (bits == 0) bits = mask[++word];
    return word * 64 + std::countr_zero(bits);
  }

  Buffer storage_;
};

// Where the last whole row in `window` probably ends, though the window may begin anywhere, inside quotes
// too. The same window always gives the same answer, and one without a row end gives its size.
size_t guess_rows_size(std::string_view window, const Dialect& dialect, Marks& scratch);

}  // namespace fanfold
