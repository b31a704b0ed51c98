#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <mutex>

#include "keyed/budget.h"
#include "keyed/record_pile.h"

namespace fanfold {

// All the records whose keys lie between two bounds.
struct Range : SortedRecords {
  // Returns when all lower ranges are done. Higher ones then wait until this one is.
  std::function<void()> wait_for_turn;
};

// What is made of one range at a time.
class RangeWork {
 public:
  virtual ~RangeWork() = default;
  // While other threads prepare other ranges.
  virtual void prepare(const Range& range) = 0;
  // Afterwards, in the order of the ranges. The records are gone by then.
  virtual void pass_on() {}
};

// Records in any number and order come out sorted, within a budget. Threads add sorted runs, and then take
// ranges of keys from all the runs at once.
class SortedRuns {
 public:
  using MakeWork = std::function<std::unique_ptr<RangeWork>()>;
  // Adds the range's records to `out`, one for each key.
  using Combine = std::function<void(const Range&, PageWriter& out)>;

  SortedRuns(const Budget& budget, std::string tmpdir)
      : budget_(budget), space_(budget.spools, std::move(tmpdir)) {}

  const Budget& budget() const { return budget_; }
  // These two are thread-safe.
  Run start_run(size_t likely_size) { return {Spool(space_, likely_size)}; }
  // Returns how many there now are.
  size_t add(Run run);

  // Uses up the runs, and all of the budget for tables. Where there are too many runs for that, some are
  // first combined into longer ones. The error that it throws is that of the lowest range.
  void merge(const std::function<Combine()>& make_combine, const MakeWork& make_work);

 private:
  size_t heaviest_range() const;
  std::vector<Run> take_runs(size_t count);
  size_t runs_to_combine() const;
  void merge_at_once(std::vector<Run> runs, const MakeWork& make_work) const;

  Budget budget_;
  SpoolSpace space_;
  std::mutex adding_;
  std::deque<Run> runs_;
};

}  // namespace fanfold
