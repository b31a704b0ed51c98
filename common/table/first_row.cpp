#include "table/first_row.h"

#include <algorithm>

#include "base/text.h"
#include "io/stream.h"
#include "table/cell_writer.h"
#include "table/plain_row.h"
#include "table/sniffing.h"

namespace fanfold {
namespace {

bool reads_as_file_signature(std::string_view cell) {
  return cell.starts_with(byte_order_mark) || is_compressed(cell);
}

}  // namespace

std::string take_guarded_first_row(std::string_view& rows, char separator, bool keeps_spaces) {
  const Dialect dialect(separator, '"', keeps_spaces);
  const PlainRow row = parse_row(rows, dialect, true);
  if (row.status != PlainRow::Status::whole) return {};
  rows.remove_prefix(row.text.size() + 1);

  const bool quotes_empty_cells = looks_like_title(row, dialect) || separator_named_by(row.text);
  Arena arena;
  std::string guarded;
  for (size_t column = 0; column < row.cells.size(); ++column) {
    const std::string_view cell = row.cells[column];
    const bool misleads = cell.find_first_of(usual_separators) != cell.npos ||
                          reads_as_file_signature(cell) || (quotes_empty_cells && dialect.trim(cell).empty());
    if (column > 0) guarded += separator;
    guarded += misleads ? quoted(dialect.value(cell, arena)) : std::string(cell);
  }
  // Quotes do not hide a lone `sep=;`, but a space after it does.
  if (separator_named_by(guarded)) guarded += ' ';
  return guarded + '\n';
}

bool starts_with_header(std::string_view text, std::string_view header_row, char separator) {
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  const Dialect dialect(separator);
  const PlainRow row = parse_row(text, dialect, true);
  return row.status == PlainRow::Status::whole &&
         values_of(row, dialect) == values_of(parse_row(header_row, dialect, true), dialect);
}

bool starts_alike(std::string_view text, std::string_view row, std::string_view unwritten_header,
                  char separator) {
  const Dialect dialect(separator);
  const PlainRow first = parse_row(text, dialect, false);
  // A row that runs past `text` is too long to judge.
  if (row.empty() || first.status == PlainRow::Status::unfinished) return true;
  if (first.status != PlainRow::Status::whole ||
      first.cells.size() != parse_row(row, dialect, true).cells.size())
    return false;
  const std::vector<std::string> values = values_of(first, dialect);
  const std::vector<std::string> names = values_of(parse_row(unwritten_header, dialect, true), dialect);
  return values == names || !std::ranges::is_permutation(values, names);
}

}  // namespace fanfold
