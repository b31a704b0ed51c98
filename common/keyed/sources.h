#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "files/share.h"
#include "job/input.h"

namespace fanfold {

// What one run read into a state. A merged state lists several, in the order of their rows.
struct Source {
  std::string files;  // those that it read rows from, as in source_files.h
  uint64_t host = 0;  // a hash of its name; 0 unless this is a part
  // For one part of several: which, a hash of the whole input and of the way it was read, and one of its
  // files' stamps.
  Part part;
  uint64_t whole = 0;
  uint64_t stamps = 0;
  bool is_from_list = false;

  bool is_part() const { return part.count > 1; }
};

Source source_of(const Input& input);

// The sources of several states as one list.
struct MergedSources {
  std::vector<Source> sources;
  std::vector<std::vector<uint64_t>> numbers;  // for each state, where its sources are in that list
};

// Throws unless the sources, of the states with these names, are free of overlap and, `for_result`, of gaps.
MergedSources merge_sources(const std::vector<std::string>& names, std::vector<std::vector<Source>> sources,
                            bool for_result);

}  // namespace fanfold
