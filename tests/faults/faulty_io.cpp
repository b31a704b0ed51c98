// Preloaded, this gives the faults that strace cannot inject:
//   SHORT_IO=1           each read or write is interrupted, or moves only some of its bytes
//   RESIZE=N FILE=PATH   that file is cut or lengthened to N bytes once it has been read from
//   NO_TMPFILE=1         no file can be made without a name, as on NFS
//   LOST_IF_UNNAMED=1    a file without a name cannot be read
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstdarg>
#include <cstdlib>

namespace {

void resize_if_chosen(int descriptor) {
  const char* path = std::getenv("FILE");
  const char* size = std::getenv("RESIZE");
  struct stat chosen {};
  struct stat given {};
  if (path == nullptr || size == nullptr || stat(path, &chosen) != 0 || fstat(descriptor, &given) != 0)
    return;
  if (chosen.st_ino == given.st_ino && truncate(path, std::atol(size)) != 0) std::abort();
}

bool is_lost(int descriptor) {
  struct stat status {};
  return std::getenv("LOST_IF_UNNAMED") != nullptr && fstat(descriptor, &status) == 0 && status.st_nlink == 0;
}

int failure(int code) {
  errno = code;
  return -1;
}

ssize_t transfer(long call, int descriptor, auto* bytes, size_t size, off_t offset = 0) {
  static std::atomic<size_t> calls;
  if (std::getenv("SHORT_IO") != nullptr && descriptor != STDERR_FILENO) {
    const size_t number = calls++;
    if (number % 3 == 0) return failure(EINTR);
    size = std::min(size, number % 3 == 1 ? 1 : size / 2 + 1);
  }
  const ssize_t count = syscall(call, descriptor, bytes, size, offset);
  if (count > 0) resize_if_chosen(descriptor);
  return count;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's names are reserved.
int open(const char* path, int flags, ...) {
  const bool is_unnamed = (flags & O_TMPFILE) == O_TMPFILE;
  if (is_unnamed && std::getenv("NO_TMPFILE") != nullptr) return failure(EOPNOTSUPP);
  va_list rest;
  va_start(rest, flags);
  const mode_t mode = is_unnamed || (flags & O_CREAT) != 0 ? va_arg(rest, mode_t) : 0;
  va_end(rest);
  return openat(AT_FDCWD, path, flags, mode);
}

ssize_t read(int descriptor, void* to, size_t size) { return transfer(SYS_read, descriptor, to, size); }

ssize_t write(int descriptor, const void* from, size_t size) {
  return transfer(SYS_write, descriptor, from, size);
}

ssize_t writev(int descriptor, const iovec* pieces, int count) {
  if (std::getenv("SHORT_IO") == nullptr || count == 0) return syscall(SYS_writev, descriptor, pieces, count);
  return write(descriptor, pieces->iov_base, pieces->iov_len);
}

ssize_t pread(int descriptor, void* to, size_t size, off_t offset) {
  return is_lost(descriptor) ? failure(EIO) : transfer(SYS_pread64, descriptor, to, size, offset);
}

ssize_t pwrite(int descriptor, const void* from, size_t size, off_t offset) {
  return transfer(SYS_pwrite64, descriptor, from, size, offset);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
