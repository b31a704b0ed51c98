#include "files/split.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>

#include "base/error.h"
#include "base/hash.h"
#include "io/atomic_file.h"
#include "io/folder.h"
#include "io/locked_append.h"
#include "io/path.h"

namespace fanfold {
namespace {

// Other folders hold files named 1 to N too, so a split keeps a record of its own: this line, then one with
// the hash of each list.
constexpr std::string_view record_name = ".split";
constexpr std::string_view version_line = "fanfold split 1\n";
constexpr size_t hash_line_size = 17;

class ListHash {
 public:
  ListHash() { XXH3_64bits_reset(&state_); }
  void add(std::string_view bytes) { XXH3_64bits_update(&state_, bytes.data(), bytes.size()); }
  std::string line() const { return fmt::format("{:016x}\n", XXH3_64bits_digest(&state_)); }

 private:
  XXH3_state_t state_{};
};

// 0 for any other name.
uint64_t list_number(std::string_view name) {
  uint64_t number = 0;
  std::from_chars(name.data(), name.data() + name.size(), number);
  return name == std::to_string(number) ? number : 0;
}

// Nothing where there is no such folder.
std::optional<std::vector<std::string>> names_in(const std::string& path) {
  const File folder = File::try_open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW);
  if (!folder.is_open() && errno == ENOENT) return std::nullopt;
  if (!folder.is_open()) folder.fail();
  std::vector<std::string> names;
  for_each_entry(folder, [&](std::string_view name, int) { names.emplace_back(name); });
  std::ranges::sort(names);
  return names;
}

// False where it is not a regular file.
bool read_regular(const std::string& path, const std::function<void(std::string_view)>& take) {
  constexpr off_t step = 1 << 20;
  struct stat status {};
  if (lstat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return false;
  const File file = File::open(path, O_RDONLY);
  for (off_t at = 0; at < status.st_size; at += step)
    take(file.read_at(std::min(step, status.st_size - at), at));
  return true;
}

// The record of the split in `folder`, or "" where some of it is gone. An error if anything else is there.
std::string inspect(const std::string& folder) {
  const std::vector<std::string> names = names_in(folder).value_or(std::vector<std::string>());
  std::string record;
  read_regular(join_path(folder, record_name), [&](std::string_view bytes) { record += bytes; });
  const bool has_record = record.starts_with(version_line);
  const uint64_t count = has_record ? (record.size() - version_line.size()) / hash_line_size : 0;
  for (const std::string& name : names) {
    if (name == record_name && has_record) continue;
    const std::string path = join_path(folder, name);
    const uint64_t number = list_number(name);
    ListHash hash;
    if (number < 1 || number > count ||
        !read_regular(path, [&](std::string_view bytes) { hash.add(bytes); }) ||
        hash.line() != record.substr(version_line.size() + (number - 1) * hash_line_size, hash_line_size)) {
      throw Error(fmt::format("{}: was not written by --split, so its folder is left as it is", path),
                  "move it away, or give -o another folder");
    }
  }
  return names.size() == count + 1 ? record : "";
}

// For our hidden folders. One that holds anything but a split stays, and false is returned.
bool remove_split(const std::string& folder) {
  const std::optional<std::vector<std::string>> names = names_in(folder);
  if (!names) return true;
  for (const std::string& name : *names) {
    if (name == record_name || list_number(name) > 0) unlink(join_path(folder, name).c_str());
  }
  return rmdir(folder.c_str()) == 0;
}

}  // namespace

void write_split(const std::vector<Files>& shares, uint64_t count, const ListFormat& format,
                 const std::string& folder) {
  if (same_file(folder, "."))
    throw UsageError("--split replaces its folder, so -o cannot be the current one");
  const auto render = [&](uint64_t share, const std::function<void(std::string_view)>& write) {
    if (share < shares.size()) format.render(shares[share], write);
  };
  std::string record(version_line);
  for (uint64_t share = 0; share < count; ++share) {
    ListHash hash;
    render(share, [&](std::string_view piece) { hash.add(piece); });
    record += hash.line();
  }

  const LockedAppend lock(folder, LockedAppend::Locking::where_possible);
  const std::string draft = hidden_beside(lock.target(), "new");
  const std::string aside = hidden_beside(lock.target(), "old");
  const auto tidy = [&] {
    for (const std::string& hidden : {draft, aside}) {
      if (!remove_split(hidden)) throw_system_error(hidden);
    }
  };
  tidy();
  if (inspect(lock.target()) == record) return;

  const auto create = [&](std::string_view name) {
    File file = File::open(join_path(draft, name), O_WRONLY | O_CREAT | O_EXCL);
    file.describe(join_path(folder, name));
    return file;
  };
  try {
    if (mkdir(draft.c_str(), 0777) != 0) throw_system_error(folder);
    if (struct stat old{}; stat(folder.c_str(), &old) == 0)
      copy_access(old, File::open(draft, O_RDONLY | O_DIRECTORY));
    for (uint64_t share = 0; share < count; ++share) {
      throw_if_signalled();
      File list = create(std::to_string(share + 1));
      render(share, [&](std::string_view piece) { list.write(piece); });
      list.close();
    }
    File record_file = create(record_name);
    record_file.write(record);
    record_file.close();
    swap_in_folder(draft, lock.target(), aside);
  } catch (...) {
    remove_split(draft);
    throw;
  }
  tidy();
}

}  // namespace fanfold
