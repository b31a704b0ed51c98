#pragma once

#include <atomic>
#include <cstdint>
#include <string>
#include <string_view>

#include "io/file.h"

namespace fanfold {

// Scratch space on disk. It has no name, so it cannot outlive the process. Thread-safe.
class SpillFile {
 public:
  // An empty `tmpdir` stands for $TMPDIR, or else /tmp.
  explicit SpillFile(const std::string& tmpdir);

  // Returns the offset of the bytes.
  uint64_t append(std::string_view bytes);
  // Sets a stretch aside for write_at(). What is never written takes no space.
  uint64_t reserve(uint64_t size) { return size_.fetch_add(size); }
  void write_at(std::string_view bytes, uint64_t offset) const;
  void read_at(char* to, size_t size, uint64_t offset) const { file_.read_at(to, size, offset); }
  // Gives the space back, where the file system can.
  void release(uint64_t offset, uint64_t size);
  uint64_t size() const { return size_; }

 private:
  File file_;
  std::atomic<uint64_t> size_ = 0;
};

}  // namespace fanfold
