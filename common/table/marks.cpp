#include "table/marks.h"

#include <algorithm>

#include "table/kernels.h"

namespace fanfold {

void Marks::scan(std::string_view text, const Dialect& dialect) {
  // Ranks are searched a vector at a time, and these stop the search.
  constexpr size_t sentinels = 17;
  // Masks are written up to eight words at a time.
  const size_t capacity = text.size() / 64 + 9;
  storage_.clear();
  char* memory = storage_.room(capacity * 2 * sizeof(uint64_t) + (capacity + sentinels) * sizeof(int32_t));
  cell_ends = reinterpret_cast<uint64_t*>(memory);
  row_ends = cell_ends + capacity;
  ranks = reinterpret_cast<int32_t*>(row_ends + capacity);
  text_after_quote.reset();

  kernels().mark(text, dialect, *this);

  std::fill_n(ranks + words, sentinels, INT32_MAX);
  size_t word = words;
  while (word > 0 && row_ends[word - 1] == 0) --word;
  rows_size = word == 0 ? 0 : word * 64 - std::countl_zero(row_ends[word - 1]);
}

size_t Marks::count_row_ends(size_t from, size_t to) const {
  const auto below = [&](size_t offset) {
    return std::popcount(row_ends[offset / 64] & ((uint64_t{1} << offset % 64) - 1));
  };
  size_t count = below(to) - below(from);
  for (size_t word = from / 64; word < to / 64; ++word) count += std::popcount(row_ends[word]);
  return count;
}

size_t guess_rows_size(std::string_view window, const Dialect& dialect, Marks& scratch) {
  // A scan that starts in the wrong state falls into step: it takes a closing quote for a stray one, or an
  // opening quote for a closing one, which text then follows. That quote is a safe place to start again.
  size_t start = 0;
  for (;;) {
    scratch.scan(window.substr(start), dialect);
    if (!scratch.text_after_quote) return scratch.rows_size == 0 ? window.size() : start + scratch.rows_size;
    start += *scratch.text_after_quote - 1;
  }
}

}  // namespace fanfold
