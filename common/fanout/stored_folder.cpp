#include "fanout/stored_folder.h"

#include <dirent.h>
#include <unistd.h>

#include <algorithm>
#include <vector>

#include "base/error.h"
#include "base/hash.h"
#include "base/threads.h"
#include "fanout/manifest.h"
#include "io/folder.h"
#include "io/path.h"

namespace fanfold {
namespace {

// Calls visit(folder) for the folders of `path` that do not also hold `other`, the innermost first. Each ends
// in a slash.
template <class Visit>
void for_each_folder_not_shared(std::string_view path, std::string_view other, Visit visit) {
  for (size_t slash = path.rfind('/'); slash != path.npos; slash = path.rfind('/', slash - 1)) {
    if (other.starts_with(path.substr(0, slash + 1))) return;
    visit(path.substr(0, slash + 1));
  }
}

// The paths of a manifest whose hashes are in one range, so that the memory for them has a bound. Nothing is
// deleted on its word: a path that only seems listed is not lost.
class ListedPaths {
 public:
  // The range starts at `least`, and is as wide as fits.
  ListedPaths(const std::string& folder, uint64_t least, size_t most_hashes) : least_(least) {
    std::optional<ManifestReader> manifest = ManifestReader::open(folder);
    if (!manifest) return;
    const auto add = [&](std::string_view path) {
      const uint64_t hash = hash_bytes(path);
      if (covers(hash)) hashes_.push_back(hash);
      if (hashes_.size() < most_hashes) return;
      greatest_ = least_ + (greatest_ - least_) / 2;
      std::erase_if(hashes_, [&](uint64_t other) { return other > greatest_; });
    };
    add(manifest_name);
    std::string previous;
    while (std::optional<ManifestRow> row = manifest->next()) {
      add(row->path);
      for_each_folder_not_shared(row->path, previous, add);
      previous = std::move(row->path);
    }
    std::ranges::sort(hashes_);
  }

  uint64_t greatest() const { return greatest_; }
  bool lacks(std::string_view path) const {
    const uint64_t hash = hash_bytes(path);
    return covers(hash) && !std::ranges::binary_search(hashes_, hash);
  }

 private:
  bool covers(uint64_t hash) const { return hash >= least_ && hash <= greatest_; }

  uint64_t least_;
  uint64_t greatest_ = UINT64_MAX;
  std::vector<uint64_t> hashes_;
};

void check_entries(const std::string& folder, const std::string& below, const ListedPaths& listed) {
  const File entries = File::try_open(join_path(folder, below), O_RDONLY | O_DIRECTORY);
  if (!entries.is_open() && errno == ENOENT) return;
  if (!entries.is_open()) entries.fail();
  std::string path;
  for_each_entry(entries, [&](std::string_view name, int type) {
    path.assign(below).append(name);
    if (struct stat status{};
        type == DT_UNKNOWN && fstatat(entries.descriptor(), name.data(), &status, AT_SYMLINK_NOFOLLOW) == 0) {
      type = IFTODT(status.st_mode);
    }
    // A foreign folder is named by a file in it, if it has one.
    if (type == DT_DIR) check_entries(folder, path += '/', listed);
    if ((type != DT_REG && type != DT_DIR) || listed.lacks(path)) {
      throw Error(without_final_slashes(join_path(folder, path)) +
                      ": was not written by csvfanout, so its folder is left as it is",
                  "move it away, or give -o another folder");
    }
  });
}

}  // namespace

void refuse_unreplaceable(const std::string& folder) {
  struct stat own {};
  if (stat(folder.c_str(), &own) != 0) {
    if (errno != ENOENT) throw_system_error(folder);
    return;
  }
  if (!S_ISDIR(own.st_mode)) throw_system_error(folder, ENOTDIR);
  const std::string hint = "give -o a folder inside it";
  if (is_within(physical_path(".").value_or(""), physical_path_to_be(folder)))
    throw UsageError(folder + ": would be replaced, so it cannot be or hold the current folder", hint);
  if (struct stat parent{}; stat(folder_of(folder).c_str(), &parent) == 0 && parent.st_dev != own.st_dev)
    throw Error(folder + ": is a mount point, so it cannot be replaced", hint);
  if (access(folder.c_str(), W_OK) != 0) throw_system_error(folder);
}

void refuse_foreign_files(const std::string& folder, size_t memory) {
  // A growing vector takes up to three times its contents.
  const size_t most_hashes = memory / 3 / sizeof(uint64_t);
  for (uint64_t least = 0;;) {
    const ListedPaths listed(folder, least, most_hashes);
    check_entries(folder, "", listed);
    if (listed.greatest() == UINT64_MAX) return;
    least = listed.greatest() + 1;
  }
}

bool remove_listed_files(const std::string& folder, unsigned threads) {
  const File top = File::try_open(folder, O_RDONLY | O_DIRECTORY | O_NOFOLLOW);
  if (!top.is_open() && errno == ENOENT) return true;
  if (!top.is_open()) top.fail();
  bool all_gone = true;
  if (std::optional<ManifestReader> manifest = ManifestReader::open(folder)) {
    std::vector<std::string> files;
    std::vector<std::string> folders;
    for (std::optional<ManifestRow> row = manifest->next(); row;) {
      files.push_back(std::move(row->path));
      row = manifest->next();
      for_each_folder_not_shared(files.back(), row ? std::string_view(row->path) : "",
                                 [&](std::string_view left) { folders.emplace_back(left); });
      if (row && files.size() < 2048) continue;
      constexpr size_t files_worth_a_thread = 64;
      for_each_on_threads(files.size(), std::min<size_t>(threads, 1 + files.size() / files_worth_a_thread),
                          [&](size_t index, unsigned) {
                            if (unlinkat(top.descriptor(), files[index].c_str(), 0) != 0 && errno != ENOENT)
                              throw_system_error(join_path(folder, files[index]));
                          });
      for (const std::string& path : folders)
        all_gone &= unlinkat(top.descriptor(), path.c_str(), AT_REMOVEDIR) == 0 || errno == ENOENT;
      files.clear();
      folders.clear();
    }
  }
  // The manifest goes last, so that a later run can finish the work.
  if (!all_gone) return false;
  unlinkat(top.descriptor(), manifest_name.data(), 0);
  if (rmdir(folder.c_str()) == 0) return true;
  if (errno != ENOTEMPTY && errno != EEXIST) throw_system_error(folder);
  return false;
}

}  // namespace fanfold
