#include "base/machine.h"

#include "scratch.h"

using namespace fanfold;

TEST_CASE("threads and memory are shared out among jobs") {
  constexpr uint64_t gib = 1 << 30;
  const auto check = [](unsigned slurm_cpus, const char* make_flags, bool parallel, unsigned threads,
                        uint64_t memory) {
    CAPTURE(make_flags);
    const Machine machine{16, 64 * gib, slurm_cpus, make_flags, parallel};
    CHECK(threads_for(machine) == threads);
    CHECK(memory_for(machine) == memory);
  };
  check(0, "", false, 16, 16 * gib);
  check(0, "ks -j4 --jobserver-auth=3,4", false, 4, 4 * gib);
  check(0, " -j32", false, 1, gib / 2);
  check(0, " -j1000", false, 1, 64 << 20);
  check(0, " -j", false, 1, gib);
  check(0, "s -- FLAGS=a\\ -j8", false, 16, 16 * gib);
  check(0, "", true, 1, gib);
  check(2, "", false, 2, 2 * gib);
  check(99, "", false, 16, 16 * gib);
  check(8, " -j100", false, 8, 8 * gib);
  check(8, "", true, 1, gib);
}

TEST_CASE_FIXTURE(Scratch, "the tightest cgroup counts, ancestors included") {
  for (const char* folder : {"v2/a/b", "v1/memory/job", "v1/cpu"})
    std::filesystem::create_directories(folder);
  put("v2/a/memory.max", "5000\n");
  put("v2/a/cpu.max", "125000 50000\n");
  put("v2/a/b/memory.max", "max\n");
  put("v2/a/b/cpu.max", "max 100000\n");
  CHECK(cgroup_limits("0::/a/b\n", "v2").memory == 5000);
  CHECK(cgroup_limits("0::/a/b\n", "v2").cpus == 3);
  CHECK(cgroup_limits("0::/\n", "v2").cpus == UINT64_MAX);

  put("v1/memory/memory.limit_in_bytes", "9223372036854771712\n");
  put("v1/memory/job/memory.limit_in_bytes", "7000\n");
  put("v1/cpu/cpu.cfs_quota_us", "50000\n");
  put("v1/cpu/cpu.cfs_period_us", "100000\n");
  const CgroupLimits limits = cgroup_limits("4:memory:/job\n3:cpuacct,cpu:/not/mounted\n2:cpuset:/\n", "v1");
  CHECK(limits.memory == 7000);
  CHECK(limits.cpus == 1);
}

TEST_CASE("peak memory counts what has been freed") {
  constexpr size_t size = 32 << 20;
  CHECK(std::string(size, 'x').find('y') == std::string::npos);
  CHECK(peak_memory() >= size);
}
