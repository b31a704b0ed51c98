#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "fanout/groups.h"
#include "keyed/sorted_runs.h"

namespace fanfold {

// Rows that cannot go to their files yet, or that are too few for each file to be worth opening it. They wait
// in runs sorted by name, so that in the end each file is written in one go.
class Backlog {
 public:
  Backlog(Naming& naming, uint64_t most_files, const Budget& budget, std::string tmpdir);

  // The groups must not be used again.
  void add(Groups& groups);
  // Passes on every file, with its rows in the order in which they came.
  void hand_over(const PortionTaker& take);

 private:
  void count_file(std::string_view name);

  Naming& naming_;
  uint64_t most_files_;
  SortedRuns runs_;
  uint64_t record_count_ = 0;
  std::vector<bool> seen_hashes_;
  uint64_t least_file_count_ = 0;
};

}  // namespace fanfold
