#pragma once

#include <atomic>
#include <cstdint>
#include <exception>
#include <memory>
#include <string>

#include "base/buffer.h"
#include "base/error.h"
#include "io/file.h"

namespace fanfold {

class Stream;

struct Decoding {
  std::string encoding;  // empty for no conversion
  size_t memory = 0;     // a zstd window may take this much, or else 8 MiB
};

// What a read throws that was waiting when its run was cancelled.
class Cancelled : public Error {
 public:
  Cancelled() : Error("cancelled") {}
};

// One input, decompressed and converted. Opening it never waits for a pipe.
class InputFile {
 public:
  // "-" is standard input.
  InputFile(const std::string& path, const Decoding& decoding, const std::atomic<bool>& cancelled);
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  ~InputFile();

  const std::string& name() const { return file_.name(); }
  // Anything but a regular file, so it cannot be read twice.
  bool is_pipe() const { return is_pipe_; }
  // As stored, and for standard input from where it stood. 0 for a pipe.
  uint64_t size() const { return size_; }

  // A regular file that is neither compressed nor converted. Only then may read_at() be called.
  bool seekable() const { return seekable_; }
  // Thread-safe, and exact or an error.
  void read_at(char* to, size_t size, uint64_t offset) const;
  // To be called after the last read_at(). Leaves standard input at its end, as a pipe would be.
  void check_unchanged() const;

  // What is there, but at least one byte, or 0 at the end. Counts the stored bytes in counters.bytes_read.
  size_t read(char* to, size_t size);
  bool would_wait();
  // What its decoders hold. For a pipe that is known after the first read.
  size_t memory() const;

 private:
  class Stored;

  void inspect_regular(const struct stat& status);
  Stream& stream();
  std::optional<size_t> read_stream(char* to, size_t size);
  bool look_ahead();

  File file_;
  const std::atomic<bool>& cancelled_;
  size_t decoder_memory_;
  bool is_standard_input_;
  bool is_pipe_ = false;
  bool has_size_ = false;  // Files in /proc and /sys have a false one.
  bool seekable_ = false;
  uint64_t start_ = 0;
  uint64_t size_ = 0;
  Buffer head_;  // all of a small file

  std::unique_ptr<Stream> stream_;
  std::string ahead_;
  std::exception_ptr failure_;
};

}  // namespace fanfold
