#include "io/locked_append.h"

#include <sys/file.h>
#include <unistd.h>

#include "base/error.h"
#include "io/path.h"

namespace fanfold {
namespace {

using Kind = UndoNote::Kind;

// Jobs must agree on the lock, by whatever name they know the target.
std::string resolve(const std::string& target) {
  const std::string path = without_final_slashes(follow_links(without_final_slashes(target)));
  const bool is_relative_step = name_of(path) == "." || name_of(path) == "..";
  return is_relative_step ? physical_path(path).value_or(path) : path;
}

}  // namespace

LockedAppend::LockedAppend(const std::string& target, Locking locking)
    : target_(resolve(target)), note_(lock_, target_) {
  try {
    lock(locking);
    note_.recover();
  } catch (const Error&) {
    // A lock's file that still has a name has its own, and if it is empty it says nothing.
    struct stat status {};
    if (deferred_ && fstat(lock_.descriptor(), &status) == 0 && status.st_nlink > 0 && status.st_size == 0)
      unlink(lock_.name().c_str());
    throw;
  }
}

void LockedAppend::lock(Locking locking) {
  const std::string path = hidden_beside(target_, "lock");
  // The job before removes the file that it locked, so a lock counts only while its file has the name.
  do {
    deferred_.emplace();
    lock_ = File::try_open(path, O_RDWR | O_CREAT | O_NOFOLLOW);
    if (!lock_.is_open() && (errno == ENOENT || errno == ENOTDIR)) throw_system_error(target_);
    if (!lock_.is_open()) lock_.fail();
    int result = flock(lock_.descriptor(), LOCK_EX | LOCK_NB);
    if (result != 0 && errno == EWOULDBLOCK) {
      deferred_.reset();
      result = TEMP_FAILURE_RETRY(flock(lock_.descriptor(), LOCK_EX));
      if (result == 0) deferred_.emplace();
    }
    if (const int code = errno; result != 0 && code != ESTALE) {
      if (locking == Locking::where_possible && lock_.status().st_size == 0) return;
      throw_system_error(target_ + ": cannot be locked", code,
                         "use a file system with locks, or let each job write a file of its own");
    }
  } while (!lock_.is_at(path));
}

LockedAppend::~LockedAppend() {
  try {
    open_ = File();
    if (has_changes_) note_.undo();
    unlink(lock_.name().c_str());
  } catch (const std::exception&) {
    // The note stays, for the next job.
  }
}

void LockedAppend::make_folder(const std::string& path) {
  if (access(path.c_str(), F_OK) == 0) return;
  has_changes_ = true;
  note_.add(Kind::creation, path);
  if (mkdir(path.c_str(), 0777) != 0) throw_system_error(path);
}

void LockedAppend::open_for_appending(const std::string& path) {
  open_.close();
  open_ = File::try_open(path, O_WRONLY | O_APPEND | O_NONBLOCK);
  if (!open_.is_open()) {
    if (errno != ENOENT) open_.fail();
    note_.add(Kind::creation, path);
    open_ = File::open(path, O_WRONLY | O_APPEND | O_CREAT | O_EXCL);
  }
  const struct stat status = open_.status();
  open_inode_ = status.st_ino;
  open_size_ = status.st_size;
}

void LockedAppend::add(const std::string& path, std::string_view bytes, Kind last_kind) {
  has_changes_ = true;
  if (!open_.is_open() || open_.name() != path) open_for_appending(path);
  do {
    throw_if_signalled();
    const std::string_view piece = bytes.substr(0, UndoNote::most_bytes);
    bytes.remove_prefix(piece.size());
    note_.add(bytes.empty() ? last_kind : Kind::addition, path, open_inode_, open_size_, piece);
    open_.write(piece);
    open_size_ += piece.size();
  } while (!bytes.empty());
}

void LockedAppend::append(const std::string& path, std::string_view bytes) {
  add(path, bytes, Kind::addition);
}

void LockedAppend::commit_by_appending(const std::string& path, std::string_view bytes) {
  add(path, bytes, Kind::final_addition);
  open_.close();
  throw_if_signalled();
  has_changes_ = false;
}

void LockedAppend::commit_by_publishing(AtomicFile& file) {
  open_.close();
  throw_if_signalled();
  note_.add(Kind::final_replacement, file.path(), file.file().status().st_ino);
  file.publish();
  has_changes_ = false;
}

std::string_view missing_line_end(const File& file, uint64_t size) {
  const char last = file.read_at(1, size - 1)[0];
  return last == '\n' || last == '\r' ? "" : "\n";
}

}  // namespace fanfold
