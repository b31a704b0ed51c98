#include "table/row_writer.h"

#include <algorithm>
#include <array>

#include "table/kernels.h"

namespace fanfold {
namespace {

constexpr size_t any_count = 0;

bool holds_any(std::string_view text, const char* four_bytes) {
  return kernels().find_any(text, four_bytes) < text.size();
}

}  // namespace

RowWriter::RowWriter(const Demand& demand, size_t added_columns)
    : cells_(demand.out_separator, demand.copied.size() + added_columns),
      added_columns_(added_columns),
      trims_(demand.trims) {}

void RowWriter::write(Rows& rows, Selection selection, Buffer& out, uint32_t* ends) const {
  if (selection.empty()) return;
  const size_t start = out.size();
  if (try_copying(rows, selection, out, ends)) return;
  out.resize(start);
  write_cell_by_cell(rows, selection, out, ends);
}

// `growth` is how many times its size a cell may take.
size_t RowWriter::room_for(const Rows& rows, Selection selection, size_t growth) const {
  const Layout& layout = rows.layout();
  size_t room = (rows.source().size() + rows.filling()) * layout.most_copies * growth + 3 * selection.size();
  for (size_t added = 0; added < added_columns_; ++added) {
    const std::string_view* values = rows.added_values(added);
    for (const uint32_t row : selection) room += CellWriter::room_for(values[row].size());
  }
  return room;
}

[[gnu::always_inline]] inline char* RowWriter::write_added(const Rows& rows, uint32_t row, char* out) const {
  for (size_t added = 0; added < added_columns_; ++added) {
    out = cells_.write_value(out, rows.added_values(added)[row]);
    *out++ = cells_.separator();
  }
  return out;
}

// Copies neighbouring cells in one piece, unless that would give other bytes than write_cell_by_cell().
bool RowWriter::try_copying(const Rows& rows, Selection selection, Buffer& out, uint32_t* ends) const {
  const Layout& layout = rows.layout();
  const char separator = layout.dialect.separator();
  const bool translates = separator != cells_.separator();
  if (!layout.copies_verbatim) {
    const char special[] = {'"', translates ? cells_.separator() : '"', trims_ ? ' ' : '"',
                            (trims_ || translates) && separator != '\t' ? '\t' : '"'};
    if (rows.has_quotes() || (translates && (added_columns_ > 0 || separator == '\n')) ||
        holds_any(rows.source(), special)) {
      return false;
    }
  }
  const size_t start = out.size();
  if (added_columns_ == 0 && copy_whole_batch(rows, selection, out)) {
    const size_t shift = start + 1 + (rows.text() - rows.source().data());
    for (size_t row = 0; ends != nullptr && row < selection.size(); ++row)
      ends[row] = *rows.bounds(row + 1) + shift;
  } else if (added_columns_ > 0 || ends != nullptr) {
    layout.runs.size() == 1 ? copy_runs<1, false>(rows, selection, out, ends)
                            : copy_runs<any_count, false>(rows, selection, out, ends);
  } else {
    const size_t runs = layout.runs.size();
    const auto copy = runs == 1   ? &RowWriter::copy_runs<1, true>
                      : runs == 2 ? &RowWriter::copy_runs<2, true>
                      : runs == 3 ? &RowWriter::copy_runs<3, true>
                                  : &RowWriter::copy_runs<any_count, true>;
    (this->*copy)(rows, selection, out, nullptr);
  }
  const std::span written(out.data() + start, out.size() - start);
  if (translates) kernels().replace_byte(written, separator, cells_.separator());
  return !cells_.is_one_column() || !holds_any({written.data(), written.size()}, usual_separators.data());
}

// Where every cell of every row is written as it stands, the input is the output.
bool RowWriter::copy_whole_batch(const Rows& rows, Selection selection, Buffer& out) const {
  const Layout& layout = rows.layout();
  const bool is_grid_of_lf_rows =
      rows.stride() == layout.width && rows.is_grid() && rows.source().ends_with('\n');
  if (selection.size() != rows.size() || !is_grid_of_lf_rows || layout.runs.size() != 1 ||
      layout.copied.size() != layout.width ||
      (selection.data() != rows.all().data() && !std::ranges::is_sorted(selection))) {
    return false;
  }
  // The two often lie a few bytes apart within their pages, where memcpy() is 20 times slower on AMD's Zen.
  const std::string_view source = rows.source();
  out.set_end(copy_padded(out.room(source.size()), source.data(), source.size()));
  return true;
}

// `Plain` rows have no added columns and no `ends`.
template <size_t RunCount, bool Plain>
void RowWriter::copy_runs(const Rows& rows, Selection selection, Buffer& out, uint32_t* ends) const {
  const Layout& layout = rows.layout();
  std::conditional_t<RunCount == any_count, std::vector<Layout::Run>, std::array<Layout::Run, RunCount>>
      slots{};
  if constexpr (RunCount == any_count) slots.resize(layout.runs.size());
  std::ranges::transform(layout.runs, slots.begin(), [&](Layout::Run run) {
    return Layout::Run{rows.slot(run.from), rows.slot(run.to)};
  });
  // A copy that no pointer reaches stays in registers.
  const std::conditional_t<RunCount == any_count, std::span<const Layout::Run>, decltype(slots)> runs(slots);
  // A change of separator comes afterwards, so until then rows are in the input's dialect.
  const CellWriter input_cells(layout.dialect.separator(), layout.copied.size());
  const char separator = layout.dialect.separator();
  const bool spaces_count = layout.dialect.keeps_spaces();
  const char* const text = rows.text() + 1;
  const int32_t* const grid = rows.bounds(0);
  const size_t stride = rows.stride();

  char* end = out.room(room_for(rows, selection, 1));
  for (const uint32_t row : selection) {
    const int32_t* bounds = grid + row * stride;
    char* const start = end;
    const char first_byte = runs.empty() ? '\0' : text[bounds[runs[0].from]];
#pragma GCC unroll 3
    for (const Layout::Run& run : runs) {
      const int32_t from = bounds[run.from];
      end = copy_padded(end, text + from, bounds[run.to] - from);
      end[-1] = separator;
    }
    if (!Plain) end = write_added(rows, row, end);
    // The input tells whether the row may be blank. Reading the copy back would wait for its stores.
    end[-1] = '\n';
    if (runs.empty() || input_cells.dialect().may_start_blank(first_byte)) [[unlikely]] {
      end = input_cells.end_row(start, end, spaces_count);
    }
    if (!Plain && ends != nullptr) *ends++ = end - out.data();
  }
  out.set_end(end);
}

char* RowWriter::write_any_cell(char* out, std::string_view cell, Rows& rows) const {
  const Dialect& dialect = rows.layout().dialect;
  return trims_ ? cells_.write_value(out, dialect.value(cell, rows.arena()))
                : cells_.write_cell(out, cell, dialect, rows.arena());
}

// `write(out, cell)` returns the new end.
template <class Write>
void RowWriter::write_each_cell(Rows& rows, Selection selection, Buffer& out, uint32_t* ends,
                                Write write) const {
  const Layout& layout = rows.layout();
  std::vector<uint32_t> slots(layout.copied.size());
  std::ranges::transform(layout.copied, slots.begin(),
                         [&](uint32_t position) { return rows.slot(position); });
  const char* const text = rows.text();
  const char separator = cells_.separator();
  char* end = out.room(room_for(rows, selection, 3));
  for (const uint32_t row : selection) {
    const int32_t* bounds = rows.bounds(row);
    char* const start = end;
    for (const uint32_t slot : slots) {
      end = write(end, std::string_view(text + bounds[slot] + 1, text + bounds[slot + 1]));
      *end++ = separator;
    }
    end = cells_.end_row(start, write_added(rows, row, end), layout.dialect.keeps_spaces());
    if (ends != nullptr) *ends++ = end - out.data();
  }
  out.set_end(end);
}

void RowWriter::write_cell_by_cell(Rows& rows, Selection selection, Buffer& out, uint32_t* ends) const {
  const Dialect& dialect = rows.layout().dialect;
  const bool has_quotes = rows.has_quotes();
  if (rows.layout().copies_verbatim || (has_quotes && dialect.quote() != '"')) {
    return write_each_cell(rows, selection, out, ends,
                           [&](char* end, std::string_view cell) { return write_any_cell(end, cell, rows); });
  }
  // A quoted cell that still needs its quotes is spelt right as it stands, so none has to be unquoted.
  const bool drops_spaces = trims_ && !dialect.keeps_spaces();
  write_each_cell(rows, selection, out, ends, [=, this, &rows, &dialect](char* end, std::string_view cell) {
    std::string_view core = cell;
    if (drops_spaces &&
        ((dialect.kind(*cell.data()) | dialect.kind(*(cell.end() - 1))) & Dialect::is_space) != 0) {
      core = dialect.trim_padded(cell);
    }
    const bool is_wrapped = has_quotes && core.size() >= 2 && core.front() == '"' && core.back() == '"';
    const std::string_view inner(core.data() + is_wrapped, core.data() + core.size() - is_wrapped);
    if (!cells_.needs_quotes(inner)) return copy_padded(end, inner.data(), inner.size());
    return is_wrapped ? copy_padded(end, core.data(), core.size()) : write_any_cell(end, cell, rows);
  });
}

}  // namespace fanfold
