#pragma once

#include <functional>
#include <string>

#include "io/file.h"

namespace fanfold {

// A new file that takes the place of `path` in one step, or else leaves no trace. Until then it has no name,
// or on some file systems a hidden one, which the next writer of `path` removes if this one is killed.
class AtomicFile {
 public:
  explicit AtomicFile(const std::string& path);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  const File& file() const { return file_; }
  // Where it will be, after links.
  const std::string& path() const { return path_; }
  void publish();

 private:
  void take_hidden_name(const std::function<bool(const std::string&)>& create);
  bool create_hidden(const std::string& name, mode_t mode);
  bool link_to(const std::string& name) const;

  std::string path_;
  std::string hidden_;
  File file_;
};

// Drafts are numbered, so that they can be found without a scan of the folder. A live one is locked.
std::string draft_name(const std::string& path, unsigned number);
// Calls `visit` with the names that drafts of `path` may have. It returns whether there was one.
void for_each_draft(const std::string& path, const std::function<bool(const std::string& name)>& visit);
// Gives a draft the owner, group and permissions of what it replaces, as far as that is allowed.
void copy_access(const struct stat& old, const File& draft);

// Removes what killed writers of `path` left. AtomicFile does so by itself.
void remove_abandoned_drafts(const std::string& path);

}  // namespace fanfold
