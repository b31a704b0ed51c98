#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/regex.h"

namespace fanfold {

// Chooses files by their paths alone. Each thread takes a copy.
struct NameFilter {
  std::vector<Regex> regexes;         // One must match the path, if there are any.
  std::vector<std::string> globs;     // One must match the name, if there are any.
  std::vector<std::string> excluded;  // globs for a name or, with a slash, for a path

  bool excludes(const std::string& path) const;
  bool wants(const std::string& path) const;
  // For a path that no walk led to, so that its folders were not tested on the way.
  bool passes(const std::string& path) const;
};

}  // namespace fanfold
