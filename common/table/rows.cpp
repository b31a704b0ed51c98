#include "table/rows.h"

#include <array>

namespace fanfold {
namespace {

constexpr auto every_row = [] {
  std::array<uint32_t, Rows::max_size> rows{};
  for (uint32_t row = 0; row < rows.size(); ++row) rows[row] = row;
  return rows;
}();

}  // namespace

Selection first_rows(size_t count) { return {every_row.data(), count}; }

void Rows::values(size_t column, Selection selection, std::string_view* out) {
  const size_t input_width = layout_->positions.size();
  if (column < input_width) return values_at(layout_->positions[column], selection, out);
  const std::string_view* by_row = added_values(column - input_width);
  for (const uint32_t row : selection) *out++ = by_row[row];
}

void Rows::values_at(size_t position, Selection selection, std::string_view* out) {
  const Dialect& dialect = layout_->dialect;
  const char* const text = text_;
  const int32_t* const bounds = bounds_ + slots_[position];
  const size_t stride = stride_;
  const bool quotes_only_wrap = !has_doubled_quotes_;
#pragma GCC unroll 2
  for (const uint32_t row : selection) {
    const char* begin = text + bounds[row * stride] + 1;
    const char* end = text + bounds[row * stride + 1];
    // Around an empty cell these two are its neighbours' edges, which is harmless.
    const uint8_t first = dialect.kind(*begin);
    const uint8_t last = dialect.kind(end[-1]);
    if (((first | last) & (Dialect::is_space | Dialect::is_quote)) == 0) [[likely]] {
      *out++ = {begin, end};
    } else if ((first & last) == Dialect::is_quote && quotes_only_wrap) {
      *out++ = {begin + 1, end - 1};
    } else {
      *out++ = dialect.value({begin, end}, arena_);
    }
  }
}

void Rows::set_values(size_t column, Selection selection, const std::string_view* values) {
  const size_t first = (column - layout_->positions.size()) * max_size;
  if (added_.size() < first + max_size) added_.resize(first + max_size);
  for (const uint32_t row : selection) added_[first + row] = *values++;
}

void Rows::fault(uint32_t row, std::string reason, std::string hint) {
  if (faulty_[row]) return;
  faulty_[row] = true;
  faults_.push_back({row, std::move(reason), std::move(hint)});
}

Selection Rows::without_faults(Selection selection, uint32_t* out) const {
  size_t kept = 0;
  for (const uint32_t row : selection) {
    out[kept] = row;
    kept += !faulty_[row];
  }
  return {out, kept};
}

}  // namespace fanfold
