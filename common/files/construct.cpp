#include "files/construct.h"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <optional>

#include "base/error.h"
#include "base/threads.h"
#include "files/braces.h"
#include "io/path.h"

namespace fanfold {
namespace {

constexpr uint64_t most_names = 10'000'000;

bool exists(const std::string& path) {
  if (struct stat status{}; stat(path.c_str(), &status) == 0) return true;
  if (errno != ENOENT && errno != ENOTDIR) throw_system_error(path);
  return false;
}

// The folder before the first brace, as the listed paths spell it.
std::string base_of(const BracePattern& pattern, bool relative) {
  const std::string_view start = pattern.fixed_start();
  if (!relative) return join_path(physical_path_to_be(folder_of(start)), "");
  return std::string(start.substr(0, start.size() - name_of(start).size()));
}

// One thread's part.
class NameChecker {
 public:
  NameChecker(const ConstructOptions& options, Arena& arena)
      : options_(options), filter_(options.filter), arena_(arena) {}

  void check(const std::string& path, Files& kept) {
    if (path.empty() || !filter_.passes(path) || exists(path) == options_.missing) return;
    if (options_.relative) return kept.push_back(keep_path(arena_, "", path));
    if (const std::string folder = folder_of(path); folder != folder_) {
      physical_folder_ = join_path(physical_path_to_be(folder), "");
      folder_ = folder;
    }
    kept.push_back(keep_path(arena_, physical_folder_, name_of(path)));
  }

 private:
  const ConstructOptions& options_;
  NameFilter filter_;
  Arena& arena_;
  std::string folder_;
  std::string physical_folder_;
};

}  // namespace

Listing construct(const std::vector<std::string>& patterns, const ConstructOptions& options) {
  const std::vector<BracePattern> parsed(patterns.begin(), patterns.end());
  uint64_t total = 0;
  for (const BracePattern& pattern : parsed) total += std::min(pattern.count(), most_names + 1);
  if (total > most_names) throw UsageError(fmt::format("--construct gives more than {} names", most_names));

  Listing listing;
  listing.arenas.resize(options.threads);
  std::vector<std::optional<NameChecker>> checkers(options.threads);
  for (const BracePattern& pattern : parsed) {
    constexpr uint64_t batch = 256;
    std::vector<Files> kept((pattern.count() + batch - 1) / batch);
    for_each_on_threads(kept.size(), options.threads, [&](size_t item, unsigned thread) {
      std::optional<NameChecker>& checker = checkers[thread];
      if (!checker) checker.emplace(options, listing.arenas[thread]);
      for (uint64_t index = item * batch; index < std::min(pattern.count(), (item + 1) * batch); ++index) {
        checker->check(pattern.name(index), kept[item]);
      }
    });
    const std::string base = base_of(pattern, options.relative);
    for (const Files& files : kept) {
      for (ListedFile file : files) {
        file.base_length = file.path().starts_with(base) ? base.size() : 0;
        listing.files.push_back(file);
      }
    }
  }
  remove_repeats(listing.files);
  return listing;
}

}  // namespace fanfold
