#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "files/share.h"
#include "table/fixed_width.h"
#include "table/preamble.h"

namespace fanfold {

// Which files make a table, and how to read them.
struct Input {
  std::vector<std::string> files;
  bool from_list = false;
  std::optional<Part> part;
  Reading reading;
  std::string encoding;
  std::optional<std::vector<std::string>> names;
  std::optional<uint64_t> rows;
  std::optional<FixedWidth> fixed;
};

// The rows of one file that this run reads: those whose line end starts in [from, to). A file that cannot be
// cut goes whole to the share that has its first byte.
struct FileShare {
  size_t file;
  uint64_t from = 0;
  uint64_t to = UINT64_MAX;
};

std::vector<FileShare> shares_of(const Input& input);

// The stored bytes of these shares, unless one is a pipe.
std::optional<uint64_t> stored_size(const Input& input, const std::vector<FileShare>& shares);

}  // namespace fanfold
