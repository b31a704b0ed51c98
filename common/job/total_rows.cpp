#include "job/total_rows.h"

#include <fmt/core.h>

#include "base/error.h"
#include "base/text.h"

namespace fanfold {

bool starts_with_total(std::string_view row) {
  constexpr std::string_view word = "total";
  row.remove_prefix(std::min(row.find_first_not_of(" \t\"',;|"), row.size()));
  if (!equal_ignoring_ascii_case(row.substr(0, word.size()), word)) return false;
  row.remove_prefix(word.size());
  if (row.starts_with('s') || row.starts_with('S')) row.remove_prefix(1);
  return row.empty() || std::string_view(" \t\"',;|:").find(row[0]) != row.npos;
}

void TotalRows::add(const std::string& file, uint64_t row) {
  if (files_++ > 0) return;
  first_file_ = file;
  first_row_ = row;
}

void TotalRows::give_notice() const {
  if (files_ == 0) return;
  add_notice(
      fmt::format("{}{}: the last row starts with Total, and is read like any other; --rows {} leaves it out",
                  first_file_, files_ > 1 ? fmt::format(" and {} more", files_ - 1) : "",
                  first_row_ > 0 ? std::to_string(first_row_ - 1) : "N"));
}

}  // namespace fanfold
