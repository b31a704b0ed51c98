#pragma once

#include <string>
#include <vector>

#include "keyed/sources.h"

namespace fanfold {

// The sources of several states as one list.
struct MergedSources {
  std::vector<Source> sources;
  std::vector<std::vector<uint64_t>> numbers;  // for each state, where its sources are in that list
};

// Throws unless the sources, of the states with these names, are free of overlap and, `for_result`, of gaps.
MergedSources merge_sources(const std::vector<std::string>& names, std::vector<std::vector<Source>> sources,
                            bool for_result);

}  // namespace fanfold
