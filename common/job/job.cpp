#include "job/job.h"

#include <algorithm>

#include "base/threads.h"
#include "job/block_worker.h"
#include "job/schedule.h"

namespace fanfold {

void run_job(Table& table, Job job) {
  if (table.shares().empty()) return;
  if (job.derivation != nullptr) {
    job.derivation->add_columns_read(job.demand.valued);
    job.memory_for_each_thread += job.derivation->memory_for_each_thread(table.resources().block_size);
  }
  std::erase_if(job.demand.valued, [&](size_t column) { return column >= table.header().size(); });

  Schedule schedule(table, job);
  FileLayouts layouts(table, job.demand);
  const auto work = [&](BlockWorker& worker, size_t enough) {
    // Opening a file costs about as much as this many bytes do.
    constexpr size_t cost_of_block = 16 << 10;
    for (size_t done = 0; done < enough;) {
      const std::optional<size_t> size = worker.work();
      if (!size) return false;
      done += cost_of_block + *size;
    }
    return true;
  };
  // A small input is done before a thread would have started.
  BlockWorker first(table, job, schedule, layouts, 0);
  if (work(first, table.resources().block_size / 2)) {
    const Resources& resources = table.resources();
    const size_t affordable = resources.memory / 4 / std::max<size_t>(job.memory_for_each_thread, 1);
    run_on_threads(std::clamp<size_t>(affordable, 1, resources.threads), [&](unsigned thread) {
      std::optional<BlockWorker> own;
      work(thread == 0 ? first : own.emplace(table, job, schedule, layouts, thread), SIZE_MAX);
    });
  }
  schedule.conclude();
}

}  // namespace fanfold
