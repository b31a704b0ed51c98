#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "files/listing.h"
#include "files/name_filter.h"

namespace fanfold {

struct WalkOptions {
  NameFilter filter;
  bool hidden = false;
  bool relative = false;  // Paths start with the folder as it was given.
  uint64_t max_depth = UINT64_MAX;
  std::vector<std::string> left_out;  // physical paths
  unsigned threads = 1;
};

// The regular files below the folders and the links to such, each once, and sorted within each of `folders`.
// Calls stat only for a link that passes the filter, and where the file system does not give an entry's type.
Listing walk(const std::vector<std::string>& folders, const WalkOptions& options);

}  // namespace fanfold
