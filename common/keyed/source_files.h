#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace fanfold {

// How a state knows an input file.
struct SourceFile {
  std::string path;  // physical; a pipe has a random name that does not start with a slash
  uint64_t size = 0;
  // A hash of its inode, size and time of modification. A copy on another host has another.
  uint64_t stamp = 0;
  bool has_other_names = false;

  // Nothing unless it is a regular file.
  static std::optional<SourceFile> find(const std::string& name);
  static SourceFile of(const std::string& name);
  bool is_pipe() const { return !path.starts_with('/'); }
};

// A list may have a million files, so each path is kept as its difference from the one before.
class SourceFileWriter {
 public:
  void add(const SourceFile& file);
  std::string take() { return std::move(packed_); }

 private:
  std::string packed_;
  std::string last_path_;
};

// Throws Malformed.
void for_each_source_file(std::string_view packed, const std::function<void(const SourceFile&)>& visit);

}  // namespace fanfold
