#include "base/machine.h"

#include <fcntl.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>
#include <optional>
#include <string_view>

namespace fanfold {
namespace {

// Empty where the kernel has no such file.
std::string kernel_file(const std::string& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return {};
  std::array<char, 8192> bytes;
  const ssize_t size = read(descriptor, bytes.data(), bytes.size());
  close(descriptor);
  return {bytes.data(), static_cast<size_t>(std::max<ssize_t>(size, 0))};
}

std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view taken = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return taken;
}

// Nothing for "max", "-1" and 0, which all stand for no limit.
std::optional<uint64_t> leading_number(std::string_view text) {
  uint64_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number > 0 ? std::optional(number) : std::nullopt;
}

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

uint64_t soft_limit(int resource) {
  rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(resource, &limit);
  return limit.rlim_cur;
}

void limit_cpus(CgroupLimits& limits, uint64_t quota, std::string_view period_text) {
  const uint64_t period = leading_number(period_text).value_or(100'000);
  limits.cpus = std::min(limits.cpus, (quota + period - 1) / period);
}

void limit_memory(CgroupLimits& limits, const std::string& path) {
  limits.memory = std::min(limits.memory, leading_number(kernel_file(path)).value_or(UINT64_MAX));
}

void apply_group(CgroupLimits& limits, std::string_view controller, const std::string& folder) {
  if (controller == "memory") {
    limit_memory(limits, folder + "/memory.limit_in_bytes");
  } else if (controller == "cpu") {
    if (const auto quota = leading_number(kernel_file(folder + "/cpu.cfs_quota_us"))) {
      limit_cpus(limits, *quota, kernel_file(folder + "/cpu.cfs_period_us"));
    }
  } else {
    limit_memory(limits, folder + "/memory.max");
    limit_memory(limits, folder + "/memory.high");
    const std::string text = kernel_file(folder + "/cpu.max");
    std::string_view rest = text;
    if (const auto quota = leading_number(take_until(rest, ' '))) limit_cpus(limits, *quota, rest);
  }
}

// How many jobs make may run at once. A bare -j counts as one for each CPU.
uint64_t make_jobs(const Machine& machine) {
  uint64_t jobs = 1;
  for (std::string_view flags = machine.make_flags; !flags.empty();) {
    const std::string_view word = take_until(flags, ' ');
    if (word == "--") break;  // Variables follow.
    if (word.starts_with("-j")) jobs = leading_number(word.substr(2)).value_or(machine.cpus);
  }
  return jobs;
}

// This job's share of `total`.
uint64_t share(uint64_t total, const Machine& machine) {
  // A job that make submits to Slurm inherits MAKEFLAGS, but not make's other jobs.
  const uint64_t jobs = machine.slurm_cpus > 0 ? 1 : make_jobs(machine);
  if (machine.under_parallel) return total / std::max<uint64_t>(machine.cpus, jobs);
  if (machine.slurm_cpus > 0) return total * std::min(machine.slurm_cpus, machine.cpus) / machine.cpus;
  return total / jobs;
}

Machine inspect_machine() {
  std::array<cpu_set_t, 8> affinity{};
  sched_getaffinity(0, sizeof affinity, affinity.data());
  const uint64_t cpus = CPU_COUNT_S(sizeof affinity, affinity.data());
  const uint64_t installed = static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  const CgroupLimits cgroup = cgroup_limits(kernel_file("/proc/self/cgroup"), "/sys/fs/cgroup");
  // Slurm sets the first only where the job asked for a number.
  const uint64_t slurm_cpus = leading_number(environment("SLURM_CPUS_PER_TASK"))
                                  .value_or(leading_number(environment("SLURM_CPUS_ON_NODE")).value_or(0));
  return {.cpus = static_cast<unsigned>(std::clamp<uint64_t>(cpus, 1, cgroup.cpus)),
          .memory = std::min({installed, cgroup.memory, soft_limit(RLIMIT_AS), soft_limit(RLIMIT_DATA)}),
          .slurm_cpus = static_cast<unsigned>(slurm_cpus),
          .make_flags = environment("MAKEFLAGS"),
          .under_parallel = !environment("PARALLEL_SEQ").empty()};
}

const Machine& this_machine() {
  static const Machine machine = inspect_machine();
  return machine;
}

}  // namespace

CgroupLimits cgroup_limits(const std::string& membership, const std::string& mount) {
  CgroupLimits limits;
  for (std::string_view lines = membership; !lines.empty();) {
    std::string_view group = take_until(lines, '\n');
    take_until(group, ':');
    std::string_view controllers = take_until(group, ':');
    if (group == "/") group = "";
    // Version 2 has one line, which names no controller.
    do {
      const std::string_view controller = take_until(controllers, ',');
      if (!controller.empty() && controller != "cpu" && controller != "memory") continue;
      const std::string root = controller.empty() ? mount : mount + "/" + std::string(controller);
      for (std::string_view inner = group; inner.starts_with('/');
           inner = inner.substr(0, inner.rfind('/'))) {
        apply_group(limits, controller, root + std::string(inner));
      }
      apply_group(limits, controller, root);
    } while (!controllers.empty());
  }
  return limits;
}

unsigned threads_for(const Machine& machine) { return std::max<uint64_t>(share(machine.cpus, machine), 1); }

size_t memory_for(const Machine& machine) {
  return std::max<uint64_t>(share(machine.memory / 4, machine), least_memory);
}

unsigned default_threads() { return threads_for(this_machine()); }
size_t default_memory() { return memory_for(this_machine()); }

// getrusage() would count what the process held before exec.
size_t peak_memory() {
  const std::string status = kernel_file("/proc/self/status");
  const size_t digits = status.find_first_of("0123456789", status.find("VmHWM:"));
  return digits == status.npos ? 0 : leading_number(status.substr(digits)).value_or(0) << 10;
}

size_t descriptor_limit() { return soft_limit(RLIMIT_NOFILE); }

}  // namespace fanfold
