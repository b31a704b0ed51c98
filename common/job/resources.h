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
  // A row takes several times its size, so only one thread at a time works on one that is longer than this.
  size_t long_row() const { return memory / 32 / threads; }
  // For all the compressed files that are read at once.
  size_t decoder_memory() const { return memory / 8; }
  // For all the regular expressions of one thread.
  size_t regex_memory() const { return memory / 16 / threads; }
};

}  // namespace fanfold
