#include "table/first_row.h"

#include <algorithm>

#include "table/cell_writer.h"
#include "table/plain_row.h"
#include "table/sniffing.h"

namespace fanfold {
namespace {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

bool reads_as_file_signature(std::string_view cell) {
  return cell.starts_with(byte_order_mark) || cell.starts_with("\x1F\x8B") ||
         cell.starts_with("\x28\xB5\x2F\xFD");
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

}  // namespace fanfold
