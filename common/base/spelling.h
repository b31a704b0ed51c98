#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace fanfold {

// These may come between a date format's % and its letter.
inline constexpr std::string_view date_field_flags = "-_0^#EO";

// How the input writes numbers and dates.
struct Spelling {
  std::vector<std::string> missing;  // besides empty, NA, N/A, NaN and NULL
  bool decimal_comma = false;
  std::string thousands;
  std::string date_format;

  char point() const { return decimal_comma ? ',' : '.'; }
  // Case is ignored.
  bool means_missing(std::string_view text) const;
  // Throws a UsageError if these settings leave the reading of some text in doubt.
  void check() const;
};

}  // namespace fanfold
