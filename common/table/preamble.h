#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "table/dialect.h"
#include "table/file_head.h"
#include "table/row_finder.h"

namespace fanfold {

// What the user says about how each file is written.
struct Reading {
  std::optional<char> separator;  // '\n' makes each line one cell
  std::optional<char> quote = '"';
  bool has_header = true;
  std::optional<uint64_t> skip;
  bool keep_spaces = false;
  RowRules rules;
  bool header_only = false;  // no row is wanted, so none is waited for without need
};

// All that lies above a file's data rows.
struct Preamble {
  bool empty = true;  // there is not even a header
  Dialect dialect;
  size_t width = 0;
  size_t filled_width = 0;         // without empty cells at the first row's end
  std::vector<std::string> names;  // none where there is no header
  std::string header_row;          // as it is written
  size_t first_row_size = 0;
  // A few lines from the first row on, and that row's line: for hints.
  std::string first_lines;
  uint64_t first_line = 1;
};

// Leaves `head` at the first data row.
Preamble read_preamble(FileHead& head, const Reading& reading);

}  // namespace fanfold
