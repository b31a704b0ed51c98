#pragma once

#include <fcntl.h>
#include <sys/stat.h>

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace fanfold {

// An owned descriptor, and its name for messages. Short and interrupted calls are carried on; failures throw.
class File {
 public:
  File() = default;
  File(int descriptor, std::string name);
  File(File&& other) noexcept { swap(other); }
  File& operator=(File&& other) noexcept {
    File(std::move(other)).swap(*this);
    return *this;
  }
  ~File();

  static File open(const std::string& path, int flags, mode_t mode = 0666);
  // On failure the result is not open, and errno says why.
  static File try_open(const std::string& path, int flags, mode_t mode = 0666);
  static File duplicate(int descriptor, std::string name);
  // try_open() for a path below this folder.
  File try_open_below(const std::string& path, int flags) const;

  bool is_open() const { return descriptor_ >= 0; }
  int descriptor() const { return descriptor_; }
  const std::string& name() const { return name_; }
  // What messages call it from now on, and the hint that comes with them.
  void describe(std::string name, std::string hint = {});
  struct stat status() const;
  // Whether `path` still leads to this file.
  bool is_at(const std::string& path) const;

  // One read: 0 at the end, and nothing where a non-blocking descriptor has no bytes yet.
  std::optional<size_t> read_some(char* to, size_t size) const;
  // One read, which is short at the end of the file.
  size_t read_some_at(char* to, size_t size, uint64_t offset) const;
  // Exactly `size` bytes, or an error that the file shrank.
  void read_at(char* to, size_t size, uint64_t offset) const;
  std::string read_at(size_t size, uint64_t offset) const;
  void write(std::string_view bytes) const;
  // In as few calls as can be. Returns their size.
  size_t write(std::span<const std::string_view> pieces) const;
  void write_at(std::string_view bytes, uint64_t offset) const;
  void truncate(uint64_t size) const;
  // Whether one of poll's `events` came in time. -1 waits for ever.
  bool wait_for(short events, int milliseconds) const;
  // Does nothing to other kinds of file.
  void enlarge_pipe() const;
  // NFS reports failed writes only here.
  void close();

  [[noreturn]] void fail() const;

 private:
  void swap(File& other) noexcept;

  int descriptor_ = -1;
  std::string name_;
  std::string hint_;
};

inline bool same_inode(const struct stat& a, const struct stat& b) {
  return a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

}  // namespace fanfold
