#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "base/buffer.h"
#include "base/error.h"
#include "io/input_file.h"
#include "table/plain_row.h"

namespace fanfold {

// The start of a file, read only as far as it is looked at: a pipe may have no more yet.
class FileHead {
 public:
  // Is told how many bytes are held already.
  using BeforeReading = std::function<void(size_t held)>;

  FileHead(InputFile& file, size_t row_limit, BeforeReading before_reading)
      : file_(file), row_limit_(row_limit), before_reading_(std::move(before_reading)) {}

  std::string_view text() const { return bytes_.view(); }
  bool is_all() const { return is_all_; }
  // Where text() starts: its offset in the file, and the lines before it.
  uint64_t offset() const { return offset_; }
  uint64_t lines() const { return lines_; }
  bool after_cr() const { return after_cr_; }
  size_t row_limit() const { return row_limit_; }

  // Reads on until text() has a byte at `at`; false at the file's end.
  bool has(size_t at);
  // The offset of the first line end from `at` on, or of the file's end.
  size_t line_end(size_t at);
  // The start of the line after the one that ends at `end`.
  size_t next_line(size_t end);
  // The row that starts at `at`. It is unfinished only if it is over the limit, and lasts until more is read.
  PlainRow row_at(size_t at, const Dialect& dialect);

  void drop(size_t size);
  Buffer take() { return std::move(bytes_); }

  // "name:line: message", for the row that starts at `at`.
  Error error_at(size_t at, std::string_view message, std::string hint = {}) const;

 private:
  InputFile& file_;
  size_t row_limit_;
  BeforeReading before_reading_;
  Buffer bytes_;
  bool is_all_ = false;
  uint64_t offset_ = 0;
  uint64_t lines_ = 0;
  bool after_cr_ = false;
};

struct Complaint {
  std::string reason;
  std::string hint;
};

// What is wrong with a row that is not whole. An unfinished one is over `row_limit`.
Complaint complaint_about(PlainRow::Status status, size_t row_limit);

}  // namespace fanfold
