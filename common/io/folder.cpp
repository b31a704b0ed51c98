#include "io/folder.h"

#include <dirent.h>
#include <unistd.h>

#include <array>
#include <cstddef>
#include <cstdio>

#include "base/buffer.h"
#include "base/error.h"

namespace fanfold {
namespace {

// Allocates nothing. Where it returns false, errno says why.
template <size_t BufferSize, class Visit>
bool read_entries(int folder, const Visit& visit) {
  alignas(dirent64) std::array<char, BufferSize> entries;
  while (const ssize_t size = TEMP_FAILURE_RETRY(getdents64(folder, entries.data(), entries.size()))) {
    if (size < 0) return false;
    for (const char* entry = entries.data(); entry < entries.data() + size;
         entry += load<uint16_t>(entry + offsetof(dirent64, d_reclen))) {
      const std::string_view name = entry + offsetof(dirent64, d_name);
      if (name != "." && name != "..") visit(name, entry[offsetof(dirent64, d_type)]);
    }
  }
  return true;
}

void remove_tree_in(int parent, const char* path) {
  if (unlinkat(parent, path, 0) == 0) return;
  const int folder = openat(parent, path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  if (folder >= 0) {
    read_entries<4096>(folder, [=](std::string_view name, int) { remove_tree_in(folder, name.data()); });
    close(folder);
  }
  unlinkat(parent, path, AT_REMOVEDIR);
}

}  // namespace

void for_each_entry(const File& folder, const std::function<void(std::string_view name, int type)>& visit) {
  if (!read_entries<(64 << 10)>(folder.descriptor(), visit)) folder.fail();
}

void remove_tree(const char* path) { remove_tree_in(AT_FDCWD, path); }

void swap_in_folder(const std::string& draft, const std::string& path, const std::string& aside) {
  if (renameat2(AT_FDCWD, draft.c_str(), AT_FDCWD, path.c_str(), RENAME_EXCHANGE) == 0) return;
  const bool had_old = std::rename(path.c_str(), aside.c_str()) == 0;
  if (!had_old && errno != ENOENT) throw_system_error(path);
  if (std::rename(draft.c_str(), path.c_str()) == 0) return;
  const int code = errno;
  if (had_old) std::rename(aside.c_str(), path.c_str());
  throw_system_error(path, code);
}

}  // namespace fanfold
