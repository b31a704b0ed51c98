#pragma once

#include <string>
#include <vector>

namespace fanfold {

// The names in a list, one a line or each ended by NUL. "-" is standard input. Empty entries are dropped.
std::vector<std::string> read_file_list(const std::string& path, bool null_terminated);

}  // namespace fanfold
