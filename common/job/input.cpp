#include "job/input.h"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <numeric>

#include "base/error.h"
#include "io/path.h"

namespace fanfold {
namespace {

std::optional<uint64_t> regular_size(const std::string& path) {
  struct stat status {};
  if ((path == "-" ? fstat(STDIN_FILENO, &status) : stat(path.c_str(), &status)) != 0)
    throw_system_error(path);
  if (S_ISDIR(status.st_mode)) throw_system_error(path, EISDIR);
  return S_ISREG(status.st_mode) ? std::optional<uint64_t>(status.st_size) : std::nullopt;
}

std::vector<FileShare> share_by_bytes(const std::vector<std::string>& files, Part part) {
  std::vector<uint64_t> sizes;
  for (const std::string& path : files) {
    const std::optional<uint64_t> size = regular_size(path);
    if (!size) throw UsageError(fmt::format("--part cannot cut a pipe: {}", shown_input(path)));
    // A file that reports no size may yet have rows, so it belongs to one share.
    sizes.push_back(std::max<uint64_t>(*size, 1));
  }
  const auto [from, to] = block_share(std::reduce(sizes.begin(), sizes.end()), part);
  std::vector<FileShare> shares;
  uint64_t start = 0;
  for (size_t file = 0; file < files.size(); start += sizes[file++]) {
    const uint64_t end = start + sizes[file];
    if (std::max(start, from) >= std::min(end, to)) continue;
    shares.push_back({file, std::max(start, from) - start, to >= end ? UINT64_MAX : to - start});
  }
  return shares;
}

}  // namespace

std::vector<FileShare> shares_of(const Input& input) {
  if (input.part && !input.from_list) return share_by_bytes(input.files, *input.part);
  const auto [first, end] = block_share(input.files.size(), input.part.value_or(Part{1, 1}));
  std::vector<FileShare> shares;
  for (size_t file = first; file < end; ++file) shares.push_back({file});
  return shares;
}

std::optional<uint64_t> stored_size(const Input& input, const std::vector<FileShare>& shares) {
  uint64_t total = 0;
  for (const FileShare& share : shares) {
    const std::optional<uint64_t> size = regular_size(input.files[share.file]);
    if (!size) return std::nullopt;
    total += std::min(*size, share.to) - std::min(*size, share.from);
  }
  return total;
}

}  // namespace fanfold
