#include "files/walk.h"

#include <dirent.h>

#include <algorithm>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <unordered_set>

#include "base/error.h"
#include "base/machine.h"
#include "base/threads.h"
#include "io/folder.h"
#include "io/path.h"

namespace fanfold {
namespace {

// Both are empty or end in a slash.
struct Root {
  std::string physical;
  std::string shown;
};

// Each folder is sorted by the thread that reads it, so the whole list needs no sort.
struct Folder {
  const Root* root = nullptr;
  std::string below;  // empty, or with a final slash, which makes it sort as its files do
  uint64_t depth = 1;
  Files files{};
  std::vector<Folder> folders{};
  std::exception_ptr failure{};
};

// DT_UNKNOWN for what has vanished, and for a link that leads nowhere.
int look_up_type(const File& folder, std::string_view name, int flags) {
  struct stat status {};
  if (fstatat(folder.descriptor(), name.data(), &status, flags) == 0) return IFTODT(status.st_mode);
  const int code = errno;
  if (code != ENOENT && code != ENOTDIR && code != ELOOP)
    throw_system_error(join_path(folder.name(), name), code);
  return DT_UNKNOWN;
}

// One thread's part of the walk.
class FolderReader {
 public:
  FolderReader(const WalkOptions& options, Arena& arena)
      : options_(options), filter_(options.filter), arena_(arena) {}

  void read(Folder& folder) {
    const std::string physical = folder.root->physical + folder.below;
    File file = File::try_open(without_final_slashes(physical), O_RDONLY | O_DIRECTORY | O_NOFOLLOW);
    if (!file.is_open()) {
      if (errno == ENOENT && folder.depth > 1) return;
      file.fail();
    }
    left_out_.clear();
    for (const std::string& path : options_.left_out) {
      if (folder_of(path) == file.name()) left_out_.push_back(name_of(path));
    }
    found_.clear();
    path_ = folder.below;
    for_each_entry(file, [&](std::string_view name, int type) { add(folder, file, name, type); });

    const size_t shared = folder.root->shown.size() + folder.below.size();
    std::ranges::sort(found_, {}, [&](const ListedFile& found) {
      return std::string_view(found.text + shared, found.length - shared);
    });
    folder.files = found_;
    std::ranges::sort(folder.folders, {}, &Folder::below);
  }

 private:
  void add(Folder& folder, const File& file, std::string_view name, int type) {
    if ((name[0] == '.' && !options_.hidden) || std::ranges::find(left_out_, name) != left_out_.end()) return;
    path_.resize(folder.below.size());
    path_ += name;
    if (filter_.excludes(path_)) return;
    const bool may_enter = folder.depth < options_.max_depth;
    const bool is_wanted = type != DT_DIR && filter_.wants(path_);
    if (type == DT_UNKNOWN && (is_wanted || may_enter)) type = look_up_type(file, name, AT_SYMLINK_NOFOLLOW);
    if (type == DT_DIR && may_enter) {
      folder.folders.push_back({folder.root, path_ + '/', folder.depth + 1});
    } else if (is_wanted && (type == DT_LNK ? look_up_type(file, name, 0) : type) == DT_REG) {
      found_.push_back(keep_path(arena_, folder.root->shown, path_, folder.root->shown.size()));
    }
  }

  const WalkOptions& options_;
  NameFilter filter_;
  Arena& arena_;
  std::vector<std::string_view> left_out_;
  std::string path_;
  Files found_;
};

class FolderQueue {
 public:
  explicit FolderQueue(std::vector<Folder>& tops) { push(tops); }

  bool empty() const { return waiting_.empty(); }

  // Reads folders until all are done, or it has read `most`.
  void work(FolderReader reader, size_t most = SIZE_MAX) {
    std::unique_lock lock(mutex_);
    for (size_t count = 0; count < most; ++count) {
      changed_.wait(lock, [&] { return !waiting_.empty() || busy_ == 0; });
      if (waiting_.empty()) return;
      Folder& folder = *waiting_.back();
      waiting_.pop_back();
      ++busy_;
      lock.unlock();
      try {
        reader.read(folder);
      } catch (...) {
        folder.failure = std::current_exception();
      }
      lock.lock();
      if (--busy_ == 0 || !folder.folders.empty()) changed_.notify_all();
      push(folder.folders);
    }
  }

 private:
  void push(std::vector<Folder>& folders) {
    for (size_t index = folders.size(); index-- > 0;) waiting_.push_back(&folders[index]);
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Folder*> waiting_;
  size_t busy_ = 0;
};

// Also throws the first failure, in the order of the list and so whatever the threads.
size_t count_files(const Folder& folder) {
  if (folder.failure) std::rethrow_exception(folder.failure);
  size_t count = folder.files.size();
  for (const Folder& inner : folder.folders) count += count_files(inner);
  return count;
}

void gather(const Folder& folder, Files& files) {
  auto next = folder.files.begin();
  for (const Folder& inner : folder.folders) {
    for (; next != folder.files.end() && next->below() < inner.below; ++next) files.push_back(*next);
    gather(inner, files);
  }
  files.insert(files.end(), next, folder.files.end());
}

Root make_root(const std::string& folder, bool relative) {
  const std::optional<std::string> physical = physical_path(folder);
  if (!physical) throw_system_error(folder.empty() ? "\"\"" : folder);
  const std::string given = without_final_slashes(folder);
  return {join_path(*physical, ""), join_path(!relative ? *physical : given == "." ? "" : given, "")};
}

bool overlap(const std::vector<Root>& roots) {
  std::vector<std::string_view> paths(roots.size());
  std::ranges::transform(roots, paths.begin(), &Root::physical);
  std::ranges::sort(paths);
  return std::ranges::adjacent_find(paths, [](auto outer, auto inner) { return inner.starts_with(outer); }) !=
         paths.end();
}

}  // namespace

Listing walk(const std::vector<std::string>& folders, const WalkOptions& options) {
  std::vector<Root> roots(folders.size());
  std::vector<Folder> tops(folders.size());
  for (size_t index = 0; index < folders.size(); ++index) {
    roots[index] = make_root(folders[index], options.relative);
    tops[index].root = &roots[index];
  }

  // A thread holds one descriptor at a time, and a small tree is not worth a second thread.
  const unsigned threads = std::clamp<size_t>(descriptor_limit() / 8, 1, options.threads);
  constexpr size_t small_tree = 8;
  Listing listing;
  listing.arenas.resize(threads);
  FolderQueue queue(tops);
  queue.work({options, listing.arenas[0]}, small_tree);
  if (!queue.empty()) {
    run_on_threads(threads, [&](unsigned thread) {
      Arena arena = std::move(listing.arenas[thread]);  // away from the other threads' cache lines
      queue.work({options, arena});
      listing.arenas[thread] = std::move(arena);
    });
  }

  size_t count = 0;
  for (const Folder& top : tops) count += count_files(top);
  Files& files = listing.files;
  files.reserve(count);
  const bool may_repeat = overlap(roots);
  std::unordered_set<std::string> seen;
  for (const Folder& top : tops) {
    const size_t start = files.size();
    gather(top, files);
    const auto is_repeat = [&](const ListedFile& file) {
      return !seen.insert(join_path(top.root->physical, file.below())).second;
    };
    if (may_repeat) files.erase(std::remove_if(files.begin() + start, files.end(), is_repeat), files.end());
  }
  return listing;
}

}  // namespace fanfold
