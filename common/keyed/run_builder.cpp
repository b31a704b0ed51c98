#include "keyed/run_builder.h"

#include <fmt/core.h>

#include "base/error.h"

namespace fanfold {
namespace {

constexpr size_t pile_in_cache = 6 << 20;
// With more runs, the ranges of their merge leave the cache.
constexpr size_t few_runs = 512;
// Offsets have 32 bits, and a buffer grows by half.
constexpr size_t heaviest_pile = 1 << 30;

}  // namespace

size_t RunBuilder::share_of(size_t memory) {
  return std::max(std::min(memory / 2, pile_in_cache / 2 * 3), memory / 8 * 3);
}

RunBuilder::RunBuilder(const Measures& measures, size_t memory, SortedRuns& runs, bool has_bare_keys)
    : measures_(measures),
      runs_(runs),
      has_bare_keys_(has_bare_keys),
      longest_record_(runs.budget().longest_record),
      heaviest_pile_(std::min(memory / 3 * 2, heaviest_pile)),
      pile_weight_(std::min(heaviest_pile_, pile_in_cache)),
      combiner_(measures) {}

void RunBuilder::refuse_record(size_t size) {
  throw Error(
      fmt::format("a group's key and values take {} bytes, which is over a sixteenth of --memory", size));
}

void RunBuilder::flush() {
  const size_t count = pile_.count();
  if (count == 0) return;
  Run run = runs_.start_run(pile_.size() + pile_.size() / 32);
  size_t kept = 0;
  combiner_.combine(pile_.take_sorted(), [&](Record record) {
    pages_.add(record);
    ++kept;
    if (pages_.is_full()) pages_.move_to(run);
  });
  pages_.move_to(run);
  saw_repeats_ = kept < count / 2;
  // So the runs grow only with the logarithm of the input, as far as memory allows.
  const size_t doublings = std::min<size_t>(runs_.add(std::move(run)) / few_runs, 10);
  pile_weight_ = std::min(heaviest_pile_, pile_in_cache << doublings);
}

}  // namespace fanfold
