#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "io/path.h"

namespace fanfold {

// Where a table goes. For one thread at a time. A file that is destroyed unfinished leaves nothing behind.
class Output {
 public:
  virtual ~Output() = default;
  virtual void write(std::string_view bytes) = 0;
  // Passes on what was gathered, where somebody may be waiting for it.
  virtual void flush() {}
  virtual void finish() = 0;
};

std::unique_ptr<Output> open_standard_output();

// A regular file is replaced in one step, by finish(). "-", devices, FIFOs and the names of descriptors are
// written to directly. A name that ends in .gz or .zst compresses, to the same bytes on any `threads`.
std::unique_ptr<Output> open_output(const std::string& path, unsigned threads = 1);

bool has_compressed_name(std::string_view path);

}  // namespace fanfold
