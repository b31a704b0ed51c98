#pragma once

#include <algorithm>
#include <string>

#include "table/dialect.h"

namespace fanfold {

// What a run may use.
struct Resources {
  unsigned threads = 1;
  size_t memory = 64 << 20;
  std::string tmpdir;  // empty for the system's
  // Small enough to be read, scanned and written while it is in one core's cache.
  size_t block_size = 256 << 10;

  size_t row_limit() const { return std::min(max_row_size, memory / 16); }
};

}  // namespace fanfold
