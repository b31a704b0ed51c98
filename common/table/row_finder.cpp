#include "table/row_finder.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "table/kernels.h"

namespace fanfold {
namespace {

// Enough boundaries for a batch to spread its fixed costs, and few enough to stay in the first-level cache.
constexpr size_t batch_bounds = 6 << 10;
constexpr size_t list_overrun = 128;

// A batch is written in one piece, which a cell that is copied many times would make huge.
size_t most_rows(const Layout& layout) { return layout.most_copies > 8 ? 1 : Rows::max_size; }

bool is_second_of_crlf(const char* text, size_t offset) {
  return text[offset] == '\n' && offset > 0 && text[offset - 1] == '\r';
}

}  // namespace

void RowFinder::start(Block& block, const Marks& marks, size_t size, const Layout& layout,
                      std::string_view filename, uint64_t order) {
  block_ = &block;
  marks_ = &marks;
  cursor_ = 0;
  size_ = size;
  blank_rows_ = {};
  skipped_ = 0;
  rows_.layout_ = &layout;
  rows_.filename_ = filename;
  rows_.order_ = order;
  rows_.size_ = 0;
  rows_.has_quotes_ = marks.has_quotes;
  rows_.has_doubled_quotes_ = marks.has_doubled_quotes;

  const Kernels& costs = kernels();
  const auto words = static_cast<float>(marks.words);
  const auto cells = static_cast<float>(marks.rank(size));
  const float rows = cells / static_cast<float>(layout.width);
  cells_in_word_ = cells / words;
  const bool ends_in_pairs = block.text().substr(0, size).ends_with("\r\n");
  rows_in_word_ = ends_in_pairs ? std::max(2 * rows / words, 1.F) : rows / words;
  constexpr float search_cost_of_row = 8;
  lists_all_cells_ =
      costs.bit_cost * std::max(cells, cells_in_word_ < 1.5F ? 0 : 8 * words) <
      rows * (search_cost_of_row + costs.boundary_cost * static_cast<float>(layout.boundaries.size() - 2));
}

Rows* RowFinder::next() {
  block_->bytes.resize(block_->begin + block_->size);
  rows_.text_ = block_->text().data();
  if (cursor_ < size_ && is_second_of_crlf(rows_.text_, cursor_)) ++cursor_;
  if (cursor_ >= size_) return nullptr;

  rows_.order_ += rows_.size_;
  rows_.arena_.clear();
  rows_.faults_.clear();
  rows_.faulty_.reset();
  rows_.filling_ = 0;
  short_rows_.clear();
  const size_t start = cursor_;
  lists_all_cells_ = lists_all_cells_ && list_regular_rows();
  if (!lists_all_cells_) search_rows();
  rows_.source_ = {rows_.text_ + start, cursor_ - start};
  check_unnamed_columns();
  return &rows_;
}

int32_t* RowFinder::bounds(size_t count) {
  auto* memory = reinterpret_cast<int32_t*>(bounds_.room(count * sizeof(int32_t)));
  rows_.bounds_ = memory;
  return memory;
}

// The quick way for narrow rows: list every cell end, then check that the list is a grid. A row's first
// boundary is the last byte of the line end before it, so CRLF only adds one to the stride.
bool RowFinder::list_regular_rows() {
  const Layout& layout = *rows_.layout_;
  const char* const text = rows_.text_;
  const size_t first_end = marks_->next_row_end(cursor_);
  const bool crlf = first_end + 1 < size_ && is_second_of_crlf(text, first_end + 1);
  const char last_byte = text[first_end + crlf];
  const size_t stride = layout.width + crlf;
  const size_t most = std::clamp<size_t>(batch_bounds / stride, 1, most_rows(layout));

  int32_t* const grid = bounds(1 + most * stride + list_overrun);
  grid[0] = static_cast<int32_t>(cursor_) - 1;
  const size_t listed =
      kernels().list_bits(marks_->cell_ends, cursor_, size_, most * stride, cells_in_word_, grid + 1);
  const size_t count = std::min(most, listed / stride);
  const size_t end = grid[count * stride] + 1;
  if (count == 0 || marks_->count_row_ends(cursor_, end) != count << crlf) return false;

  unsigned wrong_ends = 0;
  unsigned first_kinds = layout.dialect.kind(text[cursor_]);
#pragma GCC unroll 4
  for (size_t at = stride; at <= count * stride; at += stride) {
    const char* last = text + grid[at];
    wrong_ends |= last[0] ^ last_byte;
    if (crlf) wrong_ends |= last[-1] ^ '\r';
    first_kinds |= layout.dialect.kind(last[1]);
  }
  if (wrong_ends != 0) return false;
  if ((first_kinds & ~unsigned{Dialect::is_quote}) != 0) {
    for (size_t row = 0; row < count; ++row) {
      if (layout.dialect.is_blank(text + grid[row * stride] + 1)) return false;
    }
  }
  blank_rows_.note_data();
  rows_.slots_ = layout.every_slot.data();
  rows_.stride_ = stride;
  rows_.size_ = count;
  cursor_ = end;
  return true;
}

// The way for wide rows and odd ones: the ranks at a row's two ends give its width, and each boundary that
// the job needs is found by its rank.
void RowFinder::search_rows() {
  const Layout& layout = *rows_.layout_;
  const Marks& marks = *marks_;
  const char* const text = rows_.text_;
  const size_t stride = layout.boundaries.size();
  // Filling short rows takes up to a byte for each column.
  const size_t most =
      std::clamp<size_t>(std::min(batch_bounds / stride, (256 << 10) / layout.width), 1, most_rows(layout));
  int32_t ends[Rows::max_size + list_overrun];
  int32_t first_ranks[Rows::max_size];
  const size_t listed =
      std::min(most, kernels().list_bits(marks.row_ends, cursor_, size_, most, rows_in_word_, ends));
  int32_t* const grid = bounds(listed * stride);

  uint32_t count = 0;
  auto start = static_cast<int32_t>(cursor_);
  int32_t first_rank = marks.rank(start);
  for (size_t next = 0; next < listed; ++next) {
    int32_t end = ends[next];
    const int32_t next_rank = marks.rank(end) + 1;
    const size_t cells = next_rank - first_rank;
    const bool is_usual = cells == layout.width && !(layout.dialect.may_start_blank(text[start]) &&
                                                     layout.dialect.is_blank(text + start));
    if (is_usual || (!is_second_of_crlf(text, start) && admit_odd_row(count, start, end, cells))) {
      grid[count * stride] = start - 1;
      grid[count * stride + stride - 1] = end;
      first_ranks[count++] = first_rank;
      if (blank_rows_.trailing != 0) blank_rows_.note_data();
    }
    start = ends[next] + 1;
    first_rank = next_rank;
  }
  kernels().find_boundaries(marks,
                            {{first_ranks, count}, {layout.boundaries.data(), stride - 1}, grid, stride});
  blank_rows_.has_data |= count > 0;
  rows_.slots_ = layout.slots.data();
  rows_.stride_ = stride;
  rows_.size_ = count;
  cursor_ = start;
  fill_short_rows();
}

// Returns whether a row that is blank or of another width is a row at all, and moves `end` before extra
// cells.
bool RowFinder::admit_odd_row(uint32_t row, int32_t start, int32_t& end, size_t cells) {
  const Layout& layout = *rows_.layout_;
  const char* const text = rows_.text_;
  const bool blank = layout.dialect.is_blank(text + start);
  if (blank && !rules_.keep_blank) {
    blank_rows_.trailing += cells >= layout.named_width;
    ++skipped_;
    return false;
  }
  const auto wrong_count = [&](std::string hint) {
    rows_.fault(row, fmt::format("the row has {} cell{}, not {}", cells, cells == 1 ? "" : "s", layout.width),
                std::move(hint));
    rows_.faults_.back().is_cell_count = true;
  };
  if (cells < layout.width) {
    if (cells < layout.named_width && !rules_.pad && !blank) {
      wrong_count("--pad fills short rows with empty cells, and --rejects FILE sets them aside");
    }
    short_rows_.push_back({row, start, end, static_cast<uint32_t>(cells)});
    return true;
  }
  const size_t row_end = end;
  const int32_t first_rank = marks_->rank(start);
  const uint32_t boundaries[] = {0, static_cast<uint32_t>(layout.width)};
  int32_t offsets[] = {start - 1, 0};
  kernels().find_boundaries(*marks_, {{&first_rank, 1}, boundaries, offsets, 0});
  end = offsets[1];
  for (size_t cell_end = end; cell_end < row_end;) {
    const size_t cell = cell_end + 1;
    cell_end = marks_->next_cell_end(cell);
    if (!layout.dialect.value(layout.dialect.trim({text + cell, text + cell_end}), rows_.arena_).empty()) {
      wrong_count("a cell that holds the separator needs quotes; --rejects FILE sets such rows aside");
      break;
    }
  }
  return true;
}

// Copies each short row, with the separators that it lacks, to the end of the block: no step sees one.
void RowFinder::fill_short_rows() {
  const Layout& layout = *rows_.layout_;
  Buffer& bytes = block_->bytes;
  auto* const grid = reinterpret_cast<int32_t*>(bounds_.data());
  for (const ShortRow& row : short_rows_) {
    const size_t length = row.end - row.start;
    const size_t lacking = layout.width - row.cells;
    char* copy = bytes.room(length + lacking + 2);
    const char* const text = block_->text().data();
    *copy++ = '\n';
    char* end = std::fill_n(std::copy_n(text + row.start, length, copy), lacking, layout.dialect.separator());
    *end++ = '\n';
    bytes.set_end(end);
    const auto shift = static_cast<int32_t>(copy - text) - row.start;
    int32_t* bound = grid + row.row * rows_.stride_;
    for (const uint32_t boundary : layout.boundaries) {
      *bound = shift + (boundary < row.cells ? *bound : row.end + static_cast<int32_t>(boundary - row.cells));
      ++bound;
    }
    rows_.filling_ += lacking;
  }
  rows_.text_ = block_->text().data();
}

void RowFinder::check_unnamed_columns() {
  for (const uint32_t position : rows_.layout_->must_be_empty) {
    std::vector<std::string_view> values(rows_.size());
    rows_.values_at(position, rows_.all(), values.data());
    for (uint32_t row = 0; row < values.size(); ++row) {
      if (values[row].empty()) continue;
      rows_.fault(row,
                  fmt::format("column {} holds {}, and is not one of the table's", position + 1,
                              excerpt(values[row])),
                  "the first file or --names gives those; -c chooses the columns to keep");
    }
  }
}

std::string_view RowFinder::original(uint32_t row) const {
  const auto filled = std::ranges::lower_bound(short_rows_, row, {}, &ShortRow::row);
  const size_t start =
      filled != short_rows_.end() && filled->row == row ? filled->start : rows_.bounds(row)[0] + 1;
  return {rows_.text_ + start, rows_.text_ + marks_->next_row_end(start)};
}

size_t take_rows(std::string_view text, const Marks& marks, const Dialect& dialect, RowRules rules,
                 uint64_t& allowed) {
  size_t start = 0;
  for (; start < marks.rows_size && allowed > 0; start = marks.next_row_end(start) + 1) {
    allowed -= rules.keep_blank ? !is_second_of_crlf(text.data(), start) : !dialect.is_blank(&text[start]);
  }
  return start;
}

}  // namespace fanfold
