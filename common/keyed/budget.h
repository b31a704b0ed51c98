#pragma once

#include <algorithm>

#include "job/resources.h"

namespace fanfold {

// How a keyed tool shares out --memory. What is in neither part is the program's and the reader's: blocks,
// decoders, the longest row and its copies.
struct Budget {
  size_t tables;  // hash tables, and buffers for sorting, partitioning and merging
  size_t spools;  // results that would otherwise go to disk
  unsigned threads;
  size_t longest_record = SIZE_MAX;  // of a group; a merge holds a dozen copies

  static Budget of(const Resources& resources) {
    const size_t total = resources.memory / 4 * 3 - (size_t{18} << 20);
    // Small tables cost more time than spilling does, so they are served first.
    const size_t spools = std::max(total / 16, total / 2 - std::min(total / 2, size_t{32} << 20));
    return {total - spools, spools, resources.threads, resources.memory / 16 + (64 << 10)};
  }
};

}  // namespace fanfold
