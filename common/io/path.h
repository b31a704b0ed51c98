#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace fanfold {

// For a message about an input, where "-" stands for a descriptor.
inline std::string shown_input(std::string_view path) {
  return std::string(path == "-" ? "standard input" : path);
}

// "." for a bare name.
std::string folder_of(std::string_view path);
std::string_view name_of(std::string_view path);
std::string join_path(std::string_view folder, std::string_view name);
std::string without_final_slashes(std::string path);
// Whether `path` is `folder` or lies below it, going by their text alone.
bool is_within(std::string_view path, std::string_view folder);

// "a/b" gives "a/.b.fanfold-PURPOSE". A long name is cut and gets a hash.
std::string hidden_beside(std::string_view path, std::string_view purpose);

// The absolute path without links. Nothing where it does not exist, and errno says why.
std::optional<std::string> physical_path(const std::string& path);
// The same for a path whose end may not exist yet.
std::string physical_path_to_be(const std::string& path);

// The name that a write to `path` would change or create. Stops at a name of a descriptor, such as /dev/fd/1.
std::string follow_links(std::string path);
// The number in such a name.
std::optional<int> descriptor_named(const std::string& path);

// By device and inode. What does not exist equals nothing.
bool same_file(const std::string& a, const std::string& b);

}  // namespace fanfold
