#pragma once

#include <atomic>
#include <string>
#include <string_view>

#include "io/input_file.h"
#include "io/output.h"

// The outside of a state file: a line with the format's version, and then its bytes in frames, each with a
// checksum that also covers those before. Nothing is handed on until its checksum is seen to hold.
// csvfanin(1) gives the format.
namespace fanfold {

class FrameWriter {
 public:
  explicit FrameWriter(Output& output);

  void write(std::string_view bytes);
  void finish();

 private:
  void write_frame(std::string_view bytes);

  Output& output_;
  Buffer pending_;
  uint64_t checksum_ = 0;
};

class FrameReader {
 public:
  FrameReader(const std::string& path, size_t decoder_memory);

  const std::string& name() const { return file_.name(); }
  bool is_pipe() const { return file_.is_pipe(); }
  uint64_t stored_size() const { return file_.size(); }
  // The next bytes, padded: at least `size` of them, unless the state ends first.
  std::string_view peek(size_t size) {
    if (bytes_.size() - taken_ < size) fill(size);
    return bytes_.view().substr(taken_);
  }
  void skip(size_t size) { taken_ += size; }

  Error damage() const;

 private:
  void fill(size_t size);
  size_t read(char* to, size_t size);

  const std::atomic<bool> never_cancelled_ = false;
  InputFile file_;
  Buffer bytes_;
  size_t taken_ = 0;
  uint64_t checksum_ = 0;
  bool has_ended_ = false;
};

}  // namespace fanfold
