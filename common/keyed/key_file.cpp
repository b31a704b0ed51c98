#include "keyed/key_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "base/error.h"
#include "io/path.h"
#include "table/plain_row.h"
#include "table/sniffing.h"

namespace fanfold {
namespace {

std::string name_of(const Table& key_file) { return shown_input(key_file.input().files[0]); }

std::string first_row(const Header& header) {
  std::string row;
  for (const std::string& name : header.names()) row += name + ',';
  row.pop_back();
  return excerpt(row);
}

bool chooses_by_position(const std::vector<std::string>& lists) {
  return std::ranges::any_of(lists, [&](const std::string& list) {
    return std::ranges::any_of(
        split_list(list), [&](const std::string& item) { return item.find_first_of("$-/0123456789") == 0; });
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

// Where each line is one cell, a separator that a spreadsheet added would become part of every key.
void refuse_stray_separators(const Table& key_file) {
  std::string_view lines = key_file.preamble().first_lines;
  const size_t first_end = lines.find_first_of("\r\n");
  std::optional<char> separator = separator_named_by(lines.substr(0, first_end));
  if (!separator && first_end != lines.npos && first_end > 0 && lines[first_end - 1] != '\t' &&
      usual_separators.find(lines[first_end - 1]) != lines.npos) {
    separator = lines[first_end - 1];
    const auto lacks_it = [&](char before, char byte) {
      return (byte == '\r' || byte == '\n') && before != separator && before != '\r' && before != '\n';
    };
    if (std::ranges::adjacent_find(lines, lacks_it) != lines.end()) return;
  }
  if (!separator) return;
  throw UsageError(fmt::format("{} seems to have cells, separated by '{}'", name_of(key_file), *separator),
                   "--keys-delimiter names the separator; keys that do end in one need quotes");
}

std::vector<size_t> by_place(const Table& key_file, const std::vector<ChosenColumn>& key, bool is_bare) {
  const Preamble& first_row = key_file.preamble();
  if (first_row.dialect.separator() == '\n') refuse_stray_separators(key_file);
  std::vector<size_t> same_places = numbers_of(key), in_order(key.size());
  std::iota(in_order.begin(), in_order.end(), 0);
  // Where no column has a name, its position is its name.
  const bool has_same_places = !is_bare && std::ranges::max(same_places) < first_row.width;
  const bool is_only_the_key = first_row.filled_width <= key.size() && key.size() <= first_row.width;
  if (has_same_places == is_only_the_key && !(is_only_the_key && same_places == in_order)) {
    throw UsageError(fmt::format("{} has {} columns, and it is not clear which make the key",
                                 name_of(key_file), first_row.width),
                     "-K gives their positions");
  }
  return has_same_places ? same_places : in_order;
}

}  // namespace

std::vector<size_t> find_key_columns(const Table& key_file, const std::vector<std::string>& lists,
                                     const Table& data, const std::vector<ChosenColumn>& key, bool is_bare) {
  if (key_file.header().absent() || data.header().absent()) return {};
  if (lists.empty()) return key_file.has_names() ? by_name(key_file, key) : by_place(key_file, key, is_bare);
  std::vector<size_t> columns = by_list(key_file, lists);
  if (columns.size() != key.size())
    throw UsageError(fmt::format("-K gives {} columns for a key of {}", columns.size(), key.size()));
  return columns;
}

std::string hint_for_key_file(std::string hint) {
  const auto replace = [&](std::string_view old_text, std::string_view new_text) {
    for (size_t at = 0; (at = hint.find(old_text, at)) != hint.npos; at += new_text.size())
      hint.replace(at, old_text.size(), new_text);
  };
  replace("--skip", "--keys-skip");
  replace("--encoding", "--keys-encoding");
  replace("with -d", "with --keys-delimiter");
  replace(", or --names", "");
  replace(", and --rejects", "; --rejects");
  std::string kept;
  for (size_t start = 0, end = 0; start < hint.size(); start = end + 2) {
    end = std::min(hint.find("; ", start), hint.size());
    const std::string clause = hint.substr(start, end - start);
    if (clause.find("--rejects") == clause.npos && clause.find("--rows") == clause.npos)
      kept += (kept.empty() ? "" : "; ") + clause;
  }
  return kept;
}

}  // namespace fanfold
