#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "table/dialect.h"

namespace fanfold {

// One row, parsed a byte at a time. Its views point into the text that it came from.
struct PlainRow {
  enum class Status { whole, unfinished, unclosed_quote, text_after_quote, too_wide };

  Status status = Status::unfinished;
  std::vector<std::string_view> cells;  // as written
  std::string_view text;                // without its line end
};

// The row at the start of `text`. Where `is_all` says that no more text follows, its end also ends a row.
PlainRow parse_row(std::string_view text, const Dialect& dialect, bool is_all);

std::vector<std::string> values_of(const PlainRow& row, const Dialect& dialect);

// The values in an option's comma-separated list, which may be quoted.
std::vector<std::string> split_list(std::string_view list);

}  // namespace fanfold
