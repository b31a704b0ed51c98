#pragma once

#include <atomic>
#include <cstdint>
#include <exception>
#include <mutex>
#include <optional>
#include <string>

#include "io/input_file.h"
#include "job/input.h"
#include "job/resources.h"
#include "table/row_finder.h"

namespace fanfold {

// Cuts one file into blocks, at places that are only guessed to be row ends: see BlockChain.
class FileReader {
 public:
  struct BlockEnd {
    bool is_last = false;
    bool ends_file = false;    // and not just the share
    bool input_waits = false;  // what is written so far should not wait with it
  };

  FileReader(const Input& input, const Resources& resources, size_t file)
      : input_(input), resources_(resources), path_(input.files[file]) {}

  // Reads up to the first data row, unless that is done.
  void open(const FileHead::BeforeReading& before_reading = [](size_t) {});
  // The preamble, of which the reader keeps all but the header: that may take megabytes.
  Preamble take_preamble();
  // Chooses the rows, before any block is read.
  void restrict_to(const FileShare& share);
  // Makes a read that waits give up. Any thread may call it, at any time.
  void cancel() { cancelled_ = true; }

  const std::string& path() const { return path_; }
  const std::string& name() const { return file_->name(); }
  const Preamble& preamble() const { return preamble_; }
  bool is_pipe() const { return file_->is_pipe(); }
  size_t memory() const { return file_ ? file_->memory() : 0; }
  bool starts_after_cr() const { return after_cr_; }
  bool leaves_rows_to_later_parts() const { return block_count_ && end_ < file_->size(); }
  // The lines above the first block. For a later part this reads all that lies before it.
  uint64_t lines_before();

  // If there is a count, any threads may read blocks at once. Otherwise they are read one by one, in order.
  std::optional<size_t> block_count() const { return block_count_; }
  BlockEnd read(size_t number, Block& block, Marks& scratch);

 private:
  BlockEnd read_at_offset(size_t number, Block& block, Marks& scratch);
  BlockEnd read_next(size_t number, Block& block, Marks& scratch);
  void take_from_head(Buffer& bytes);
  size_t guess_cut(std::string_view text, Marks& scratch) const;

  const Input& input_;
  const Resources& resources_;
  const std::string& path_;
  std::atomic<bool> cancelled_ = false;
  std::optional<InputFile> file_;
  Preamble preamble_;

  Buffer head_;  // the rows that were read with the header
  size_t head_taken_ = 0;
  Buffer after_cut_;  // the start of the next block
  std::exception_ptr failure_;
  bool at_end_ = false;
  uint64_t data_start_ = 0;
  bool data_follows_cr_ = false;
  uint64_t start_ = 0;
  uint64_t end_ = 0;
  bool after_cr_ = false;
  uint64_t lines_before_ = 0;
  std::once_flag lines_counted_;
  size_t window_ = 0;
  std::optional<size_t> block_count_;
};

}  // namespace fanfold
