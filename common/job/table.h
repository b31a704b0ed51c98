#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "job/file_reader.h"
#include "job/input.h"
#include "job/resources.h"
#include "table/header.h"

namespace fanfold {

// Several files as one table. Its header is read at once, and its rows by run_job().
class Table {
 public:
  Table(Input input, Resources resources);
  Table(const Table&) = delete;
  Table& operator=(const Table&) = delete;

  const Input& input() const { return input_; }
  const Resources& resources() const { return resources_; }
  const std::vector<FileShare>& shares() const { return shares_; }

  const Header& header() const { return header_; }
  // Whether the columns have names to write.
  bool has_names() const { return has_names_; }
  // The first that is not empty.
  size_t first_file() const { return first_file_; }
  // The names in its header, if it has one, whatever names replace them.
  std::span<const std::string> first_names() const;
  // The first file's, and its header as it is written there, unless other names replace it.
  const Dialect& dialect() const { return first_.dialect; }
  const std::string& header_row() const { return first_.header_row; }
  // What lies above the first file's rows.
  const Preamble& preamble() const { return first_; }
  char default_out_separator() const;
  // What reading the header added to counters.bytes_read.
  uint64_t bytes_counted() const { return bytes_counted_; }

  // A reader that may not be open yet. The first file's is the one that read the header, as it may be a pipe.
  std::unique_ptr<FileReader> take_reader(size_t file);

 private:
  void name_columns();

  Input input_;
  Resources resources_;
  std::vector<FileShare> shares_;
  size_t first_file_ = 0;
  std::unique_ptr<FileReader> first_reader_;
  Preamble first_;
  Header header_;
  bool has_names_ = false;
  uint64_t bytes_counted_ = 0;
};

}  // namespace fanfold
