#include "keyed/key_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "base/error.h"
#include "table/plain_row.h"

namespace fanfold {
namespace {

std::string name_of(const Table& key_file) {
  const std::string& path = key_file.input().files[0];
  return path == "-" ? "standard input" : path;
}

std::string first_row(const Header& header) {
  std::string row;
  for (const std::string& name : header.names()) row += name + ',';
  row.pop_back();
  return excerpt(row);
}

bool chooses_by_position(const std::vector<std::string>& lists) {
  return std::ranges::any_of(lists, [&](const std::string& list) {
    return std::ranges::any_of(
        split_list(list), [&](const std::string& item) { return item.find_first_of("$-0123456789") == 0; });
  });
}

std::vector<size_t> by_list(const Table& key_file, const std::vector<std::string>& lists) {
  const Header& header = key_file.header();
  std::vector<size_t> columns;
  try {
    columns = numbers_of(choose_columns(lists, header));
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("{}: {}", name_of(key_file), error.what()), error.hint());
  }
  if (key_file.has_names() && chooses_by_position(lists)) {
    add_notice(fmt::format("{}: took the first row, {}, as the header; --bare-keys reads it as a key",
                           name_of(key_file), first_row(header)));
  }
  return columns;
}

std::vector<size_t> by_name(const Table& key_file, const std::vector<ChosenColumn>& key) {
  std::vector<size_t> columns;
  for (const ChosenColumn& chosen : key) {
    const std::vector<size_t> found = key_file.header().matches(chosen.name);
    if (found.size() > 1) {
      throw UsageError(
          fmt::format("{} has several columns named {}", name_of(key_file), excerpt(chosen.name)),
          "-K chooses one by its position");
    }
    if (found.empty()) {
      throw UsageError(fmt::format("{} has no column {}: its first row is {}", name_of(key_file),
                                   excerpt(chosen.name), first_row(key_file.header())),
                       "--bare-keys says that it has no header, -K names its key columns, and --keys-skip N "
                       "drops lines above its header");
    }
    columns.push_back(found[0]);
  }
  return columns;
}

std::vector<size_t> by_place(const Table& key_file, const Table& data, const std::vector<ChosenColumn>& key) {
  std::vector<size_t> columns = numbers_of(key);
  const size_t width = key_file.header().size();
  // Where no column has a name, its position is its name.
  if (!data.has_names() && std::ranges::max(columns) < width) return columns;
  if (width != key.size()) {
    throw UsageError(
        fmt::format("{} has {} columns, and the key has {}", name_of(key_file), width, key.size()),
        "-K gives the positions of its key columns");
  }
  std::iota(columns.begin(), columns.end(), 0);
  return columns;
}

}  // namespace

std::vector<size_t> find_key_columns(const Table& key_file, const std::vector<std::string>& lists,
                                     const Table& data, const std::vector<ChosenColumn>& key) {
  if (key_file.header().absent() || data.header().absent()) return {};
  if (lists.empty()) return key_file.has_names() ? by_name(key_file, key) : by_place(key_file, data, key);
  std::vector<size_t> columns = by_list(key_file, lists);
  if (columns.size() != key.size())
    throw UsageError(fmt::format("-K gives {} columns for a key of {}", columns.size(), key.size()));
  return columns;
}

}  // namespace fanfold
