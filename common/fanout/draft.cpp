#include "fanout/draft.h"

#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "base/counters.h"
#include "base/error.h"
#include "base/threads.h"
#include "fanout/manifest.h"
#include "fanout/naming.h"
#include "fanout/stored_folder.h"
#include "io/folder.h"
#include "io/path.h"

namespace fanfold {
namespace {

// All that is in a draft is ours. Under the names "new" and "old" there may be a folder that users have
// reached, so there only listed files are removed.
void remove_replaced(const std::string& target, unsigned threads) {
  for (const char* purpose : {"new", "old"}) {
    const std::string path = hidden_beside(target, purpose);
    if (!remove_listed_files(path, threads)) {
      throw Error(path + ": is what is left of a replaced folder, and was not written by csvfanout",
                  "save what you need from it, then remove it");
    }
  }
}

}  // namespace

void tidy_beside(const LockedAppend& lock, unsigned threads) {
  const std::string& target = lock.target();
  if (access(hidden_beside(target, "new").c_str(), F_OK) == 0 && access(target.c_str(), F_OK) != 0)
    std::rename(hidden_beside(target, "old").c_str(), target.c_str());
  remove_replaced(target, threads);
  remove_abandoned_drafts(join_path(target, manifest_name));
  for_each_draft(target, [](const std::string& path) {
    if (struct stat status{}; lstat(path.c_str(), &status) != 0 || !S_ISDIR(status.st_mode)) return false;
    File manifest = File::try_open(join_path(path, manifest_name), O_RDWR | O_NOFOLLOW);
    if (manifest.is_open() ? flock(manifest.descriptor(), LOCK_EX | LOCK_NB) == 0 : errno == ENOENT) {
      manifest = File();
      remove_tree(path.c_str());
    }
    return true;
  });
}

Draft::Draft(const LockedAppend& lock, std::string shown, Heading heading, unsigned threads)
    : shown_(std::move(shown)), heading_(std::move(heading)), threads_(threads) {
  try {
    create_folder(lock.target());
    manifest_ = File::open(join_path(path_, manifest_name), O_RDWR | O_CREAT | O_EXCL);
    manifest_.describe(join_path(shown_, manifest_name));
    flock(manifest_.descriptor(), LOCK_EX | LOCK_NB);
  } catch (...) {
    discard();
    throw;
  }
}

Draft::~Draft() { discard(); }

void Draft::create_folder(const std::string& target) {
  unsigned number = 0;
  for (; mkdir(draft_name(target, number).c_str(), 0777) != 0; ++number) {
    if (errno != EEXIST) throw_system_error(shown_);
  }
  path_ = draft_name(target, number);
  remove_on_signal(path_);
  folder_ = File::open(path_, O_RDONLY | O_DIRECTORY);
  folder_.describe(shown_);
  if (struct stat old{}; stat(target.c_str(), &old) == 0) copy_access(old, folder_);
}

void Draft::discard() {
  if (path_.empty()) return;
  const DeferredSignals deferred;
  // NFS would keep an open file under another name, and so the folder.
  manifest_ = File();
  remove_tree(path_.c_str());
  keep_on_signal(path_);
}

File Draft::open(const std::string& name, bool is_new) const {
  const int flags = O_WRONLY | (is_new ? O_CREAT | O_EXCL : O_APPEND);
  File file = folder_.try_open_below(name, flags);
  if (!file.is_open() && errno == ENOENT && is_new) {
    for (size_t slash = name.find('/'); slash != name.npos; slash = name.find('/', slash + 1)) {
      if (mkdirat(folder_.descriptor(), name.substr(0, slash).c_str(), 0777) != 0 && errno != EEXIST)
        throw_system_error(join_path(shown_, name.substr(0, slash)));
    }
    file = folder_.try_open_below(name, flags);
  }
  if (!file.is_open() && errno == EEXIST) throw name_taken_error(file.name());
  if (!file.is_open()) file.fail();
  return file;
}

void Draft::write(const Portion& portion) const {
  if (!portion.is_first && portion.text.empty()) return;
  throw_if_signalled();
  File file = open(std::string(portion.name), portion.is_first);
  std::string first_row;
  counters.bytes_written +=
      portion.is_first ? file.write(heading_.start(portion.text, first_row)) : file.write(portion.text);
  file.close();
}

void Draft::write(std::span<const Portion> portions) const {
  // No file may be added while a signal's handler removes the folder.
  const DeferredSignals deferred;
  constexpr size_t bytes_worth_a_file = 16 << 10;
  constexpr size_t bytes_worth_a_thread = 512 << 10;
  size_t work = portions.size() * bytes_worth_a_file;
  for (const Portion& portion : portions) {
    for (const std::string_view piece : portion.text) work += piece.size();
  }
  for_each_on_threads(portions.size(), std::min<size_t>(threads_, 1 + work / bytes_worth_a_thread),
                      [&](size_t index, unsigned) { write(portions[index]); });
}

void Draft::publish(const LockedAppend& lock) {
  // Closing a copy brings out delayed write errors, and keeps the lock.
  File::duplicate(manifest_.descriptor(), manifest_.name()).close();
  // Where locks do not reach other machines, a run there may have taken the draft for abandoned.
  if (!manifest_.is_at(join_path(path_, manifest_name)))
    throw Error(shown_ + ": another program removed the unfinished folder");
  throw_if_signalled();
  const std::string& target = lock.target();
  const std::string ready = hidden_beside(target, "new");
  if (std::rename(path_.c_str(), ready.c_str()) != 0) throw_system_error(shown_);
  keep_on_signal(std::exchange(path_, {}));
  manifest_ = File();
  try {
    swap_in_folder(ready, target, hidden_beside(target, "old"));
  } catch (const Error&) {
    tidy_beside(lock, threads_);
    throw;
  }
  try {
    remove_replaced(target, threads_);
  } catch (const Error& error) {
    add_notice(error.what());  // The new folder stands, so the run has not failed.
  }
}

}  // namespace fanfold
