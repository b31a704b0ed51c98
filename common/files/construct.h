#pragma once

#include <string>
#include <vector>

#include "files/listing.h"
#include "files/name_filter.h"

namespace fanfold {

struct ConstructOptions {
  NameFilter filter;
  bool missing = false;   // Keep the names that do not exist, in place of those that do.
  bool relative = false;  // Keep them as they were built.
  unsigned threads = 1;
};

// The names of brace patterns, each once and in their order, at one stat for each. Reads no folder.
Listing construct(const std::vector<std::string>& patterns, const ConstructOptions& options);

}  // namespace fanfold
