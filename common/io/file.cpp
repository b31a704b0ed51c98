#include "io/file.h"

#include <poll.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <utility>

#include "base/error.h"
#include "io/path.h"

namespace fanfold {

File::File(int descriptor, std::string name) : descriptor_(descriptor), name_(std::move(name)) {}

File::~File() {
  if (is_open()) ::close(descriptor_);
}

void File::swap(File& other) noexcept {
  std::swap(descriptor_, other.descriptor_);
  name_.swap(other.name_);
  hint_.swap(other.hint_);
}

File File::try_open(const std::string& path, int flags, mode_t mode) {
  File file(-1, path);
  file.descriptor_ = TEMP_FAILURE_RETRY(::open(path.c_str(), flags | O_CLOEXEC | O_NOCTTY, mode));
  return file;
}

File File::try_open_below(const std::string& path, int flags) const {
  File file(-1, join_path(name_, path));
  file.descriptor_ =
      TEMP_FAILURE_RETRY(openat(descriptor_, path.c_str(), flags | O_CLOEXEC | O_NOCTTY, 0666));
  return file;
}

File File::open(const std::string& path, int flags, mode_t mode) {
  File file = try_open(path, flags, mode);
  if (!file.is_open()) file.fail();
  return file;
}

File File::duplicate(int descriptor, std::string name) {
  File file(fcntl(descriptor, F_DUPFD_CLOEXEC, 0), std::move(name));
  if (!file.is_open()) file.fail();
  return file;
}

void File::describe(std::string name, std::string hint) {
  name_ = std::move(name);
  hint_ = std::move(hint);
}

void File::fail() const {
  const int code = errno;
  throw_system_error(name_.empty() ? "\"\"" : name_, code,
                     code == EMFILE ? "ulimit -n raises the number of open files" : hint_);
}

struct stat File::status() const {
  struct stat result {};
  if (fstat(descriptor_, &result) != 0) fail();
  return result;
}

bool File::is_at(const std::string& path) const {
  // NFS may answer a stat from its cache, but asks the server for an open.
  const File named = try_open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
  if (!named.is_open() && errno != ENOENT && errno != ESTALE) named.fail();
  struct stat own {};
  return named.is_open() && fstat(descriptor_, &own) == 0 && same_inode(own, named.status());
}

std::optional<size_t> File::read_some(char* to, size_t size) const {
  const ssize_t count = TEMP_FAILURE_RETRY(::read(descriptor_, to, size));
  if (count >= 0) return count;
  if (errno != EAGAIN) fail();
  return std::nullopt;
}

size_t File::read_some_at(char* to, size_t size, uint64_t offset) const {
  const ssize_t count = TEMP_FAILURE_RETRY(pread(descriptor_, to, size, offset));
  if (count < 0) fail();
  return count;
}

void File::read_at(char* to, size_t size, uint64_t offset) const {
  for (size_t done = 0; done < size;) {
    const size_t count = read_some_at(to + done, size - done, offset + done);
    if (count == 0) throw Error(name_ + ": the file shrank while it was read");
    done += count;
  }
}

std::string File::read_at(size_t size, uint64_t offset) const {
  std::string bytes(size, '\0');
  read_at(bytes.data(), size, offset);
  return bytes;
}

void File::write(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = TEMP_FAILURE_RETRY(::write(descriptor_, bytes.data(), bytes.size()));
    if (count >= 0) {
      bytes.remove_prefix(count);
    } else if (errno == EAGAIN) {
      wait_for(POLLOUT, -1);
    } else {
      fail();
    }
  }
}

size_t File::write(std::span<const std::string_view> pieces) const {
  size_t total = 0;
  while (!pieces.empty()) {
    std::array<iovec, IOV_MAX> places;
    const auto some = pieces.first(std::min(pieces.size(), places.size()));
    pieces = pieces.subspan(some.size());
    std::ranges::transform(some, places.begin(), [](std::string_view piece) {
      return iovec{const_cast<char*>(piece.data()), piece.size()};
    });
    const ssize_t count = TEMP_FAILURE_RETRY(writev(descriptor_, places.data(), some.size()));
    if (count < 0) fail();
    size_t written = count;
    for (const std::string_view piece : some) {
      if (written < piece.size()) write(piece.substr(written));
      written -= std::min(written, piece.size());
      total += piece.size();
    }
  }
  return total;
}

void File::write_at(std::string_view bytes, uint64_t offset) const {
  while (!bytes.empty()) {
    const ssize_t count = TEMP_FAILURE_RETRY(pwrite(descriptor_, bytes.data(), bytes.size(), offset));
    if (count < 0) fail();
    bytes.remove_prefix(count);
    offset += count;
  }
}

void File::truncate(uint64_t size) const {
  if (TEMP_FAILURE_RETRY(ftruncate(descriptor_, size)) != 0) fail();
}

bool File::wait_for(short events, int milliseconds) const {
  pollfd request{descriptor_, events, 0};
  const int ready = TEMP_FAILURE_RETRY(poll(&request, 1, milliseconds));
  if (ready < 0) fail();
  return ready > 0;
}

void File::enlarge_pipe() const { fcntl(descriptor_, F_SETPIPE_SZ, 1 << 20); }

void File::close() {
  // Linux has closed the descriptor even where the call was interrupted.
  if (is_open() && ::close(std::exchange(descriptor_, -1)) != 0 && errno != EINTR) fail();
}

}  // namespace fanfold
