#pragma once

#include <cstdint>

#include "io/input_file.h"
#include "table/dialect.h"

namespace fanfold {

// The offset just after the last row end before `cut`, or `data_start`, where a row is known to start.
// It is exact, yet reads back only as far as the quoting is ambiguous. Where the file is malformed before the
// cut, it throws or gives any answer: the part that holds the fault then fails.
uint64_t find_row_start(const InputFile& file, const Dialect& dialect, uint64_t data_start, uint64_t cut);

}  // namespace fanfold
