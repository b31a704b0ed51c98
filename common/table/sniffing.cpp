#include "table/sniffing.h"

#include <algorithm>

#include "base/text.h"

namespace fanfold {
namespace {

constexpr size_t rows_examined = 20;

size_t filled_cells(const PlainRow& row, const Dialect& dialect) {
  return std::ranges::count_if(row.cells, [&](std::string_view cell) {
    const std::string_view core = dialect.trim(cell);
    return core.size() > (dialect.is_quoted(core) ? 2 : 0);
  });
}

// Steps through the rows that are not blank. It stops at a malformed one, and before holding much memory.
class RowWalk {
 public:
  RowWalk(FileHead& head, size_t first_row, const Dialect& dialect)
      : head_(head), dialect_(dialect), start(first_row) {}

  bool next() {
    do {
      if (end_) start = head_.next_line(*end_);
      if (start > head_.row_limit() || !head_.has(start)) return false;
      row = head_.row_at(start, dialect_);
      malformed = row.status != PlainRow::Status::whole;
      if (malformed) return false;
      end_ = start + row.text.size();
    } while (std::ranges::all_of(row.text, [&](char byte) { return dialect_.may_start_blank(byte); }));
    return true;
  }

 private:
  FileHead& head_;
  const Dialect& dialect_;
  std::optional<size_t> end_;

 public:
  size_t start;
  PlainRow row;
  bool malformed = false;
};

}  // namespace

std::optional<char> separator_named_by(std::string_view line) {
  const bool is_quoted = line.starts_with('"');
  line.remove_prefix(is_quoted);
  if (line.size() < 5U + is_quoted || !equal_ignoring_ascii_case(line.substr(0, 4), "sep="))
    return std::nullopt;
  const char separator = line[4];
  if (separator == '"' || (is_quoted && line[5] != '"')) return std::nullopt;
  // A spreadsheet that saves the file again fills the line with separators.
  if (line.find_first_not_of(separator, 5 + is_quoted) != line.npos) return std::nullopt;
  // A column may be named `sep=1`.
  const bool is_name = is_digit(separator) || is_ascii_letter(separator);
  return is_name ? std::nullopt : std::optional(separator);
}

std::string splitting_separators(FileHead& head, size_t first_row, std::optional<char> quote) {
  const Dialect dialect('\t', quote);
  std::string found;
  ParseState state = ParseState::cell_start;
  for (size_t at = first_row; at - first_row <= head.row_limit() && head.has(at); ++at) {
    const char byte = head.text()[at];
    const bool is_usual = byte != quote && (byte == ',' || byte == ';' || byte == '|');
    const uint8_t kind = is_usual ? uint8_t{Dialect::is_separator} : dialect.kind(byte);
    state = next_state(state, kind);
    if (state == ParseState::malformed) state = ParseState::bare;
    if (state != ParseState::cell_start) continue;
    if (kind == Dialect::is_line_end) break;
    if (kind == Dialect::is_separator && std::ranges::find(found, byte) == found.end()) found += byte;
  }
  return found;
}

bool has_one_width(FileHead& head, size_t first_row, const Dialect& dialect) {
  RowWalk walk(head, first_row, dialect);
  if (!walk.next()) return false;
  const size_t width = walk.row.cells.size();
  for (size_t seen = 1; seen < rows_examined && walk.next(); ++seen) {
    if (walk.row.cells.size() != width) return false;
  }
  return !walk.malformed && width > 1;
}

bool looks_like_title(const PlainRow& row, const Dialect& dialect) {
  if (filled_cells(row, dialect) != 1) return false;
  const bool names_an_index = row.cells.size() == 2 && dialect.trim(row.cells[0]).empty();
  return !names_an_index && std::ranges::none_of(row.cells, [&](std::string_view cell) {
    return dialect.is_quoted(cell) && dialect.trim(cell).size() == 2;
  });
}

bool next_row_fits(FileHead& head, size_t first_row, const Dialect& dialect) {
  RowWalk walk(head, first_row, dialect);
  if (!walk.next()) return false;
  const size_t width = walk.row.cells.size();
  return walk.next() ? walk.row.cells.size() == width : !walk.malformed;
}

std::optional<size_t> header_below_title(FileHead& head, size_t first_row, const Dialect& dialect) {
  RowWalk walk(head, first_row, dialect);
  do {
    if (!walk.next() || count_line_ends(head.text().substr(0, walk.start)) + 2 > rows_examined)
      return std::nullopt;
  } while (looks_like_title(walk.row, dialect));

  const size_t header = walk.start;
  const size_t width = walk.row.cells.size();
  if (header == first_row || filled_cells(walk.row, dialect) < 2 || !walk.next()) return std::nullopt;
  if (walk.row.cells.size() != width || filled_cells(walk.row, dialect) < 2) return std::nullopt;
  return header;
}

}  // namespace fanfold
