#include "table/cell_writer.h"

#include <csv.h>

#include "table/kernels.h"

namespace fanfold {

CellWriter::CellWriter(char separator, size_t width)
    : dialect_(separator), one_column_(width == 1), separators_(all_bytes(separator)) {}

char* CellWriter::write_quoted(char* out, std::string_view value) {
  *out++ = '"';
  for (size_t quote = value.find('"'); quote != value.npos; quote = value.find('"')) {
    out = copy_padded(out, value.data(), quote + 1);
    *out++ = '"';
    value.remove_prefix(quote + 1);
  }
  out = copy_padded(out, value.data(), value.size());
  *out++ = '"';
  return out;
}

char* CellWriter::write_cell(char* out, std::string_view cell, const Dialect& from, Arena& arena) const {
  const bool verbatim = from.separator() == separator() && from.quote() == '"';
  const auto holds_separator = [&] {
    return kernels().find_any(cell, usual_separators.data()) < cell.size();
  };
  const bool stays = verbatim ? !one_column_ || cell.starts_with('"') || !holds_separator()
                              : !from.is_quoted(cell) && !has_special(cell);
  // Tabs after the closing quote of a lone cell would read as separators.
  if (stays && !(one_column_ && from.trim(cell).size() < cell.size() && holds_separator())) {
    return copy_padded(out, cell.data(), cell.size());
  }
  return write_value(out, from.value(cell, arena));
}

char* CellWriter::guard_blank_row(char* row, char* end, bool spaces_count) const {
  char* cell_end = row;
  while (!dialect_.ends_cell(*cell_end)) ++cell_end;
  const std::string cell = quoted(spaces_count ? std::string_view(row, cell_end) : "");
  std::memmove(row + cell.size(), cell_end, end - cell_end);
  cell.copy(row, cell.size());
  return row + cell.size() + (end - cell_end);
}

void CellWriter::append_row(Buffer& out, const std::vector<std::string>& values) const {
  size_t room = 0;
  for (const std::string& value : values) room += room_for(value.size());
  char* const row = out.room(room);
  char* end = row;
  Buffer padded;
  for (const std::string& value : values) {
    padded.resize(value.size());
    value.copy(padded.data(), value.size());
    end = write_value(end, padded.view());
    *end++ = separator();
  }
  out.set_end(end_row(row, end));
}

std::string quoted(std::string_view value) {
  std::string cell(CellWriter::room_for(value.size()), '"');
  cell.resize(value.empty() ? 2 : csv_write(cell.data(), cell.size(), value.data(), value.size()));
  return cell;
}

}  // namespace fanfold
