#include "keyed/sorted_runs.h"

#include <condition_variable>
#include <exception>
#include <map>

#include "base/threads.h"
#include "keyed/range_dealer.h"

namespace fanfold {
namespace {

// Less from each run would make for too many small reads.
constexpr size_t least_share = 12 << 10;
constexpr size_t weight_in_cache = 768 << 10;

size_t share_needed(const Run& run) { return std::max(least_share, run.heaviest_page); }

// Passes numbered pieces of work on in order, until one fails. A few may wait for their turn without a
// thread.
class Turns {
 public:
  Turns(const SortedRuns::MakeWork& make_work, size_t most_waiting)
      : make_work_(make_work), most_waiting_(most_waiting) {}

  std::unique_ptr<RangeWork> take_work() {
    const std::lock_guard lock(mutex_);
    if (spare_.empty()) return make_work_();
    std::unique_ptr<RangeWork> work = std::move(spare_.back());
    spare_.pop_back();
    return work;
  }
  void wait_for(size_t number) {
    std::unique_lock lock(mutex_);
    passed_.wait(lock, [&] { return failure_ || due_ == number; });
    if (failure_) std::rethrow_exception(failure_);
  }
  // There is no work where the piece was empty or has failed.
  void finish(size_t number, std::unique_ptr<RangeWork> work, std::exception_ptr failure) {
    std::unique_lock lock(mutex_);
    passed_.wait(lock, [&] { return failure_ || due_ == number || waiting_.size() < most_waiting_; });
    waiting_[number] = {std::move(work), std::move(failure)};
    while (!failure_ && waiting_.contains(due_)) {
      Done done = std::move(waiting_.extract(due_).mapped());
      lock.unlock();
      try {
        if (done.work) done.work->pass_on();
      } catch (...) {
        done.failure = std::current_exception();
      }
      lock.lock();
      failure_ = done.failure;
      ++due_;
      passed_.notify_all();
      if (done.work) spare_.push_back(std::move(done.work));
    }
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  struct Done {
    std::unique_ptr<RangeWork> work;
    std::exception_ptr failure;
  };

  const SortedRuns::MakeWork& make_work_;
  size_t most_waiting_;
  std::mutex mutex_;
  std::condition_variable passed_;
  size_t due_ = 0;
  std::map<size_t, Done> waiting_;
  std::vector<std::unique_ptr<RangeWork>> spare_;
  std::exception_ptr failure_;
};

class Lengthener final : public RangeWork {
 public:
  Lengthener(SortedRuns::Combine combine, Run& run) : combine_(std::move(combine)), run_(run) {}

  void prepare(const Range& range) override { combine_(range, pages_); }
  void pass_on() override { pages_.move_to(run_); }

 private:
  SortedRuns::Combine combine_;
  Run& run_;
  PageWriter pages_;
};

}  // namespace

size_t SortedRuns::add(Run run) {
  const std::lock_guard lock(adding_);
  if (run.weight > 0) runs_.push_back(std::move(run));
  return runs_.size();
}

// The dealer holds up to twice this, and each thread a range and what it makes of it.
size_t SortedRuns::heaviest_range() const {
  return std::min<size_t>(budget_.tables / (2 + 3 * budget_.threads), 32 << 20);
}

// From the front, and no more than it takes to make the rest fit.
size_t SortedRuns::runs_to_combine() const {
  size_t rest = 0;
  for (const Run& run : runs_) rest += share_needed(run);
  if (rest <= heaviest_range() || runs_.size() <= 2) return 0;
  size_t count = 0;
  for (size_t taken = 0; count < runs_.size(); ++count) {
    const size_t needed = share_needed(runs_[count]);
    if (count >= 2 && (taken + needed > heaviest_range() || rest + least_share <= heaviest_range())) break;
    taken += needed;
    rest -= needed;
  }
  return count;
}

std::vector<Run> SortedRuns::take_runs(size_t count) {
  std::vector<Run> taken;
  for (; taken.size() < count; runs_.pop_front()) taken.push_back(std::move(runs_.front()));
  return taken;
}

void SortedRuns::merge(const std::function<Combine()>& make_combine, const MakeWork& make_work) {
  while (const size_t count = runs_to_combine()) {
    Run longer = start_run(0);
    merge_at_once(take_runs(count), [&] { return std::make_unique<Lengthener>(make_combine(), longer); });
    add(std::move(longer));
  }
  if (!runs_.empty()) merge_at_once(take_runs(runs_.size()), make_work);
}

void SortedRuns::merge_at_once(std::vector<Run> runs, const MakeWork& make_work) const {
  uint64_t weight = 0;
  size_t needed = 0;
  for (const Run& run : runs) {
    weight += run.weight;
    needed += share_needed(run);
  }
  const unsigned threads =
      needed > heaviest_range() ? 1 : std::min<uint64_t>(budget_.threads, 1 + weight / weight_in_cache);
  const size_t share = std::max(least_share, std::min(weight_in_cache, heaviest_range()) / runs.size());
  RangeDealer dealer(std::move(runs), share);
  std::mutex dealing;
  size_t dealt = 0;
  bool is_over = false;
  // So that a slow thread holds up no other. Only light ranges leave the memory for that.
  Turns turns(make_work, std::max(needed, weight_in_cache) <= heaviest_range() / 2 ? threads : 0);

  run_on_threads(threads, [&](unsigned) {
    RecordPile pile;
    for (;;) {
      std::unique_lock lock(dealing);
      if (is_over) return;
      const size_t number = dealt++;
      std::unique_ptr<RangeWork> work;
      std::exception_ptr failure;
      try {
        is_over = true;  // and it stays so if the dealer throws
        const bool is_in_order = dealer.deal(pile);
        is_over = pile.count() == 0;
        lock.unlock();
        if (pile.count() > 0) {
          work = turns.take_work();
          work->prepare({pile.take_sorted(is_in_order), [&] { turns.wait_for(number); }});
        }
      } catch (...) {
        failure = std::current_exception();
        work.reset();
        if (lock.owns_lock()) lock.unlock();
      }
      turns.finish(number, std::move(work), failure);
    }
  });
}

}  // namespace fanfold
