#pragma once

#include <atomic>
#include <cstdint>

namespace fanfold {

// What --progress and --stats report. Add to them once for a block, not once for a row.
struct Counters {
  std::atomic<uint64_t> bytes_read;  // as stored, so compressed where the input is
  std::atomic<uint64_t> bytes_written;
  std::atomic<uint64_t> bytes_spilled;
  std::atomic<uint64_t> rows_read;
  std::atomic<uint64_t> rows_skipped;
  std::atomic<uint64_t> rows_written;
};

inline Counters counters;

}  // namespace fanfold
