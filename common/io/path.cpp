#include "io/path.h"

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <cstdlib>

#include "base/error.h"
#include "base/hash.h"
#include "base/text.h"
#include "base/utf8.h"
#include "io/file.h"

namespace fanfold {

std::string_view name_of(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string folder_of(std::string_view path) {
  const size_t slash = path.rfind('/');
  return std::string(slash == path.npos ? "." : path.substr(0, std::max<size_t>(slash, 1)));
}

std::string join_path(std::string_view folder, std::string_view name) {
  std::string path(folder);
  if (!path.empty() && !path.ends_with('/')) path += '/';
  return path += name;
}

std::string without_final_slashes(std::string path) {
  while (path.size() > 1 && path.back() == '/') path.pop_back();
  return path;
}

bool is_within(std::string_view path, std::string_view folder) {
  return path == folder || path.starts_with(join_path(folder, ""));
}

std::string hidden_beside(std::string_view path, std::string_view purpose) {
  const std::string_view name = name_of(path);
  const std::string_view folder = path.substr(0, path.size() - name.size());
  size_t kept = 100;
  if (name.size() <= kept) return fmt::format("{}.{}.fanfold-{}", folder, name, purpose);
  while (kept > 0 && continues_character(name[kept])) --kept;
  return fmt::format("{}.{}{:016x}.fanfold-{}", folder, name.substr(0, kept), hash_bytes(name), purpose);
}

std::optional<std::string> physical_path(const std::string& path) {
  std::array<char, PATH_MAX> resolved;
  if (realpath(path.c_str(), resolved.data()) == nullptr) return std::nullopt;
  return resolved.data();
}

std::string physical_path_to_be(const std::string& path) {
  if (const std::optional<std::string> physical = physical_path(path)) return *physical;
  const std::string folder = folder_of(path);
  if (folder == path) throw_system_error(path);
  return without_final_slashes(join_path(physical_path_to_be(folder), name_of(path)));
}

std::optional<int> descriptor_named(const std::string& path) {
  const std::optional<int> number = whole_number<int>(name_of(path));
  return number && same_file(folder_of(path) + "/", "/proc/self/fd") ? number : std::nullopt;
}

std::string follow_links(std::string path) {
  constexpr int most_links = 40;
  std::array<char, PATH_MAX> target;
  for (int links = 0; links < most_links; ++links) {
    const ssize_t size = readlink(path.c_str(), target.data(), target.size());
    if (size < 0 || descriptor_named(path)) return path;
    path.resize(target[0] == '/' ? 0 : path.size() - name_of(path).size());
    path.append(target.data(), size);
  }
  throw_system_error(path, ELOOP);
}

bool same_file(const std::string& a, const std::string& b) {
  struct stat first {};
  struct stat second {};
  return stat(a.c_str(), &first) == 0 && stat(b.c_str(), &second) == 0 && same_inode(first, second);
}

}  // namespace fanfold
