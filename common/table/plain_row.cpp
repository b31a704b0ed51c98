#include "table/plain_row.h"

#include <csv.h>
#include <fmt/core.h>

#include "base/error.h"

namespace fanfold {

PlainRow parse_row(std::string_view text, const Dialect& dialect, bool is_all) {
  using enum PlainRow::Status;
  PlainRow row;
  ParseState state = ParseState::cell_start;
  size_t cell = 0;
  size_t at = 0;
  for (; at < text.size() && row.status == unfinished; ++at) {
    const uint8_t kind = dialect.kind(text[at]);
    state = next_state(state, kind);
    if (state == ParseState::malformed) row.status = text_after_quote;
    if (state != ParseState::cell_start || kind == Dialect::is_space) continue;
    if (kind == Dialect::is_line_end) {
      is_all = true;
      break;
    }
    row.cells.push_back(text.substr(cell, at - cell));
    cell = at + 1;
    if (row.cells.size() == max_columns) row.status = too_wide;
  }
  row.text = text.substr(0, at);
  if (row.status == unfinished && is_all) {
    row.status = state == ParseState::quoted ? unclosed_quote : whole;
    row.cells.push_back(text.substr(cell, at - cell));
  }
  return row;
}

std::vector<std::string> values_of(const PlainRow& row, const Dialect& dialect) {
  Arena arena;
  std::vector<std::string> values;
  values.reserve(row.cells.size());
  for (const std::string_view cell : row.cells) values.emplace_back(dialect.value(dialect.trim(cell), arena));
  return values;
}

std::vector<std::string> split_list(std::string_view list) {
  std::vector<std::string> values;
  const auto add = [](void* value, size_t size, void* to) {
    static_cast<std::vector<std::string>*>(to)->emplace_back(
        std::string_view(static_cast<char*>(value), size));
  };
  csv_parser parser;
  csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI);
  const bool parsed = csv_parse(&parser, list.data(), list.size(), add, nullptr, &values) == list.size() &&
                      csv_fini(&parser, add, nullptr, &values) == 0;
  csv_free(&parser);
  if (!parsed) {
    throw UsageError(fmt::format("the list {} has a misplaced quote", excerpt(list)),
                     "put an item that holds a comma or a quote in double quotes, and double its own");
  }
  return values;
}

}  // namespace fanfold
