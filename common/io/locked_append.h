#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "io/atomic_file.h"
#include "io/file.h"
#include "io/signals.h"
#include "io/undo_note.h"

namespace fanfold {

// All-or-none additions to `target`, a file or a folder of files, by one job at a time. The lock and the undo
// note are one hidden file beside it, which is gone when no job is at work. Without a commit, the changes are
// undone: by the destructor, which also runs before a signal ends the process, or else by the next job.
// For one thread at a time.
class LockedAppend {
 public:
  // A job that only replaces its target whole can do without a lock, where the file system has none.
  enum class Locking { required, where_possible };

  // Waits for the lock, then takes out what a killed job left. `target` need not exist.
  explicit LockedAppend(const std::string& target, Locking locking = Locking::required);
  LockedAppend(const LockedAppend&) = delete;
  LockedAppend& operator=(const LockedAppend&) = delete;
  ~LockedAppend();

  // After links. Each path below is this, or starts with this and a slash.
  const std::string& target() const { return target_; }

  // Does nothing where it exists.
  void make_folder(const std::string& path);
  // Creates the file where it is missing.
  void append(const std::string& path, std::string_view bytes);

  // Each of these makes all the changes stand in one step: the last bytes, or a new file such as a manifest.
  void commit_by_appending(const std::string& path, std::string_view bytes);
  void commit_by_publishing(AtomicFile& file);

 private:
  void lock(Locking locking);
  void add(const std::string& path, std::string_view bytes, UndoNote::Kind last_kind);
  void open_for_appending(const std::string& path);

  std::optional<DeferredSignals> deferred_;
  std::string target_;
  File lock_;
  UndoNote note_;
  File open_;
  uint64_t open_inode_ = 0;
  uint64_t open_size_ = 0;
  bool has_changes_ = false;
};

// The line end that the last row of a file of `size` bytes lacks, if it does. `size` is not 0.
std::string_view missing_line_end(const File& file, uint64_t size);

}  // namespace fanfold
