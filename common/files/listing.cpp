#include "files/listing.h"

#include <sys/stat.h>

#include <algorithm>
#include <numeric>
#include <queue>
#include <tuple>
#include <unordered_set>

#include "base/error.h"
#include "base/text.h"
#include "base/threads.h"
#include "files/share.h"
#include "io/path.h"

namespace fanfold {
namespace {

// Takes a run of digits off the front, and returns it without its leading zeros.
std::string_view take_number(std::string_view& text) {
  const std::string_view digits = text.substr(0, std::ranges::find_if_not(text, is_digit) - text.begin());
  text.remove_prefix(digits.size());
  return digits.substr(std::min(digits.find_first_not_of('0'), digits.size()));
}

// The largest file first, each to the share that has the fewest bytes so far.
std::vector<size_t> balance(const Files& files, size_t shares) {
  std::vector<size_t> largest_first(files.size());
  std::iota(largest_first.begin(), largest_first.end(), 0);
  std::ranges::stable_sort(largest_first, std::greater(), [&](size_t file) { return files[file].size; });

  using Load = std::tuple<uint64_t, size_t, size_t>;  // bytes, files, share
  std::priority_queue<Load, std::vector<Load>, std::greater<>> loads;
  for (size_t share = 0; share < shares; ++share) loads.emplace(0, 0, share);
  std::vector<size_t> owners(files.size());
  for (const size_t file : largest_first) {
    const auto [bytes, count, share] = loads.top();
    loads.pop();
    loads.emplace(bytes + files[file].size, count + 1, share);
    owners[file] = share;
  }
  return owners;
}

}  // namespace

ListedFile keep_path(Arena& arena, std::string_view folder, std::string_view name, size_t base_length) {
  const size_t length = folder.size() + name.size();
  char* text = arena.allocate(length);
  name.copy(text + folder.copy(text, folder.size()), name.size());
  return {text, static_cast<uint32_t>(length), static_cast<uint32_t>(base_length)};
}

Listing choose(const std::vector<std::string>& paths, const NameFilter& filter, const std::string& folder) {
  const std::string base = join_path(folder, "");
  Listing listing;
  Arena& arena = listing.arenas.emplace_back();
  for (const std::string& path : paths)
    listing.files.push_back(keep_path(arena, "", path, path.starts_with(base) ? base.size() : 0));
  std::erase_if(listing.files,
                [&](const ListedFile& file) { return !filter.passes(std::string(file.path())); });
  return listing;
}

void measure(Files& files, unsigned threads) {
  constexpr size_t batch = 256;
  for_each_on_threads((files.size() + batch - 1) / batch, threads, [&](size_t item, unsigned) {
    for (size_t file = item * batch; file < std::min(files.size(), (item + 1) * batch); ++file) {
      const std::string path(files[file].path());
      struct stat status {};
      if (stat(path.c_str(), &status) != 0) throw_system_error(path);
      files[file].size = status.st_size;
    }
  });
}

void remove_repeats(Files& files) {
  std::unordered_set<std::string_view> seen(files.size());
  std::erase_if(files, [&](const ListedFile& file) { return !seen.insert(file.path()).second; });
}

bool naturally_before(std::string_view a, std::string_view b) {
  std::string_view left = a;
  std::string_view right = b;
  while (!left.empty() && !right.empty()) {
    if (is_digit(left[0]) && is_digit(right[0])) {
      const std::string_view first = take_number(left);
      const std::string_view second = take_number(right);
      if (first != second) return std::pair(first.size(), first) < std::pair(second.size(), second);
    } else if (left[0] != right[0]) {
      return left < right;
    } else {
      left.remove_prefix(1);
      right.remove_prefix(1);
    }
  }
  return left.empty() && right.empty() ? a < b : left.empty();
}

void sort_files(Files& files, Order order) {
  if (order == Order::name) {
    if (!std::ranges::is_sorted(files, {}, &ListedFile::path))
      std::ranges::sort(files, {}, &ListedFile::path);
  } else if (order == Order::natural) {
    std::ranges::sort(files, naturally_before, &ListedFile::path);
  } else if (order == Order::size) {
    std::ranges::sort(files, [](const ListedFile& a, const ListedFile& b) {
      return a.size != b.size ? a.size > b.size : a.path() < b.path();
    });
  }
}

std::vector<Files> share_out(const Files& files, uint64_t count, Sharing sharing) {
  std::vector<Files> shares(std::min<uint64_t>(count, files.size()));
  if (sharing == Sharing::block) {
    for (size_t share = 0; share < shares.size(); ++share) {
      const auto [first, end] = block_share(files.size(), {share + 1, count});
      shares[share].assign(files.begin() + first, files.begin() + end);
    }
    return shares;
  }
  const std::vector<size_t> owners =
      sharing == Sharing::size ? balance(files, shares.size()) : std::vector<size_t>();
  for (size_t file = 0; file < files.size(); ++file) {
    shares[sharing == Sharing::size ? owners[file] : file % count].push_back(files[file]);
  }
  return shares;
}

}  // namespace fanfold
