#pragma once

#include <atomic>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/buffer.h"
#include "base/pages.h"
#include "io/spill_file.h"

namespace fanfold {

// Where all of a run's spools lie: so much memory, and then one spill file. Thread-safe.
class SpoolSpace {
 public:
  SpoolSpace(size_t memory, std::string tmpdir) : memory_left_(memory), tmpdir_(std::move(tmpdir)) {}

 private:
  friend class Spool;

  bool take_memory(size_t size);
  SpillFile& file();

  std::atomic<size_t> memory_left_;
  std::string tmpdir_;
  std::mutex opening_;
  std::optional<SpillFile> file_;
};

// Bytes that are written once and then read once, in order. It has no buffer: each call may be a system call.
// Its own memory grows with the logarithm of its size.
class Spool {
 public:
  explicit Spool(SpoolSpace& space, size_t likely_size = 0) : space_(&space), likely_size_(likely_size) {}

  // The bytes not yet read.
  uint64_t size() const { return size_; }
  void write(std::string_view bytes);
  // Appends `size` bytes to `out`, or all that are left, and gives their space back.
  void read(size_t size, Buffer& out);

  // Bytes that come back in the same piece. `out` is replaced, and at the end the result is false.
  void write_piece(std::string_view bytes);
  bool read_piece(Buffer& out);

 private:
  struct Extent {
    Pages memory;  // or else it is in the file
    uint64_t offset = 0;
    size_t capacity = 0;
    size_t size = 0;
  };

  void add_extent(size_t wanted);

  SpoolSpace* space_;
  size_t likely_size_;
  std::vector<Extent> extents_;
  uint64_t size_ = 0;
  size_t reading_ = 0;
  size_t read_of_extent_ = 0;
};

}  // namespace fanfold
