#include "io/atomic_file.h"

#include <sys/file.h>
#include <unistd.h>

#include <cstdio>

#include "base/error.h"
#include "io/path.h"
#include "io/signals.h"

namespace fanfold {

std::string draft_name(const std::string& path, unsigned number) {
  return hidden_beside(path, "draft" + std::to_string(number));
}

void for_each_draft(const std::string& path, const std::function<bool(const std::string& name)>& visit) {
  constexpr unsigned widest_gap = 2;
  for (unsigned number = 0, gap = 0; gap <= widest_gap; ++number)
    gap = visit(draft_name(path, number)) ? 0 : gap + 1;
}

void remove_abandoned_drafts(const std::string& path) {
  for_each_draft(path, [](const std::string& name) {
    const File draft = File::try_open(name, O_RDWR | O_NOFOLLOW | O_NONBLOCK);
    if (draft.is_open() && flock(draft.descriptor(), LOCK_EX | LOCK_NB) == 0 && draft.is_at(name)) {
      unlink(name.c_str());
    }
    return draft.is_open();
  });
}

void copy_access(const struct stat& old, const File& draft) {
  // Only root may give a file away, and some file systems have neither owners nor modes.
  const bool keeps_group = fchown(draft.descriptor(), old.st_uid, old.st_gid) == 0 ||
                           fchown(draft.descriptor(), static_cast<uid_t>(-1), old.st_gid) == 0;
  const mode_t folder_bits = S_ISDIR(old.st_mode) ? S_ISGID | S_ISVTX : 0;
  fchmod(draft.descriptor(),
         old.st_mode & (folder_bits | (keeps_group ? 0777 : 0707 | (old.st_mode & 07) << 3)));
}

AtomicFile::AtomicFile(const std::string& path) : path_(follow_links(path)) {
  struct stat old {};
  const bool replaces = stat(path_.c_str(), &old) == 0;
  if (replaces ? access(path_.c_str(), W_OK) != 0 : errno != ENOENT) throw_system_error(path);
  if (name_of(path_).empty()) throw_system_error(path.empty() ? "\"\"" : path, ENOENT);
  remove_abandoned_drafts(path_);

  const mode_t mode = replaces ? 0600 : 0666;
  // A file without a name can be given one only through /proc.
  if (access("/proc/self/fd", F_OK) == 0) file_ = File::try_open(folder_of(path_), O_TMPFILE | O_RDWR, mode);
  file_.describe(path);
  if (file_.is_open()) {
    flock(file_.descriptor(), LOCK_EX | LOCK_NB);
  } else {
    take_hidden_name([&](const std::string& name) { return create_hidden(name, mode); });
  }
  if (replaces) copy_access(old, file_);
}

AtomicFile::~AtomicFile() {
  if (hidden_.empty()) return;
  const DeferredSignals deferred;
  unlink(hidden_.c_str());
  keep_on_signal(hidden_);
}

void AtomicFile::take_hidden_name(const std::function<bool(const std::string&)>& create) {
  const DeferredSignals deferred;
  unsigned number = 0;
  while (!create(draft_name(path_, number))) ++number;
  hidden_ = draft_name(path_, number);
  remove_on_signal(hidden_);
}

bool AtomicFile::create_hidden(const std::string& name, mode_t mode) {
  File draft = File::try_open(name, O_RDWR | O_CREAT | O_EXCL, mode);
  if (!draft.is_open()) {
    if (errno != EEXIST) file_.fail();
    return false;
  }
  // Until it is locked, another writer may take it for abandoned.
  const bool taken = flock(draft.descriptor(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
  if (taken || !draft.is_at(name)) return false;
  draft.describe(file_.name());
  file_ = std::move(draft);
  return true;
}

bool AtomicFile::link_to(const std::string& name) const {
  const std::string self = "/proc/self/fd/" + std::to_string(file_.descriptor());
  if (linkat(AT_FDCWD, self.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0) return true;
  if (errno != EEXIST) file_.fail();
  return false;
}

void AtomicFile::publish() {
  // Closing a copy brings out delayed write errors, and keeps the lock.
  File::duplicate(file_.descriptor(), file_.name()).close();
  if (hidden_.empty()) {
    if (link_to(path_)) return;
    take_hidden_name([&](const std::string& name) { return link_to(name); });
  }
  const DeferredSignals deferred;
  // Where locks do not reach other machines, the hidden name may have passed to a writer there.
  const bool is_ours = file_.is_at(hidden_);
  if (is_ours && std::rename(hidden_.c_str(), path_.c_str()) != 0) file_.fail();
  keep_on_signal(hidden_);
  hidden_.clear();
  if (!is_ours) throw Error(file_.name() + ": another program removed the unfinished file");
}

}  // namespace fanfold
