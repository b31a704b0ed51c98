#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "job/job.h"
#include "keyed/group_collector.h"

namespace fanfold {

// Turns the rows of a table into the sorted runs of a query.
class Grouping {
 public:
  // All of these outlast it.
  Grouping(const BoundQuery& bound, const Header& header, const Measures& measures, SortedRuns& runs);
  ~Grouping();

  Job job();
  // After the job. Gives up the tables' memory.
  void finish();

 private:
  class Worker;

  const BoundQuery& bound_;
  const Header& header_;
  const Measures& measures_;
  SortedRuns& runs_;
  const Measures no_measures_;
  std::optional<SharedGroups> groups_;  // unless every measure is a --distinct
  std::optional<SharedGroups> values_;  // of each --distinct
  std::vector<std::unique_ptr<Worker>> workers_;
};

}  // namespace fanfold
