#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "table/dialect.h"
#include "table/header.h"

namespace fanfold {

// What a job takes from each row, as columns of the table's input.
struct Demand {
  std::vector<size_t> valued;  // read one by one
  std::vector<size_t> copied;  // written out, in this order
  bool whole_rows = false;     // so a later file's further column would be lost
  char out_separator = ',';
  bool trims = false;
};

// Where a table's columns lie in the rows of one file. Boundary i comes before the cell at position i.
struct Layout {
  // The cells between two boundaries, copied in one piece.
  struct Run {
    uint32_t from;
    uint32_t to;
  };

  Dialect dialect;
  size_t width = 0;
  size_t named_width = 0;           // a row needs this many cells; the others are unnamed
  std::vector<uint32_t> positions;  // of each demanded column
  std::vector<uint32_t> copied;     // positions
  std::vector<Run> runs;
  size_t most_copies = 1;  // of any one cell
  bool copies_verbatim = false;
  std::vector<uint32_t> must_be_empty;  // positions
  std::vector<uint32_t> boundaries;     // those that the job needs, ascending, with the first and the last
  std::vector<uint32_t> slots;          // for each needed boundary, its index among them
  std::vector<uint32_t> every_slot;     // the same for rows that list all their boundaries
};

// Matches a file's header to the first file's. Both are empty where the input has none.
Layout lay_out(const Demand& demand, size_t table_width, std::span<const std::string> first_names,
               std::span<const std::string> file_names, const Dialect& dialect, const std::string& filename);

}  // namespace fanfold
