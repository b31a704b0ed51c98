#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

namespace fanfold {

inline constexpr size_t least_memory = size_t{64} << 20;

// What this process may use, and what its environment says about the jobs that run beside it.
struct Machine {
  unsigned cpus = 1;
  uint64_t memory = 0;
  unsigned slurm_cpus = 0;  // 0 outside a Slurm task
  std::string make_flags;
  bool under_parallel = false;
};

unsigned threads_for(const Machine& machine);
size_t memory_for(const Machine& machine);

struct CgroupLimits {
  uint64_t cpus = UINT64_MAX;
  uint64_t memory = UINT64_MAX;
};

// The tightest limits of the groups in `membership` (as /proc/self/cgroup has it) and of their ancestors.
CgroupLimits cgroup_limits(const std::string& membership, const std::string& mount);

// The defaults of --threads and --memory.
unsigned default_threads();
size_t default_memory();

size_t peak_memory();
size_t descriptor_limit();

}  // namespace fanfold
