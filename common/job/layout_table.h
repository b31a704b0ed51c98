#pragma once

#include <optional>
#include <string>
#include <vector>

#include "table/fixed_width.h"

namespace fanfold {

// The fields that a table with the columns `column`, `start` and `length` gives. `base` is the first place in
// a line, 0 or 1; without it, the least start must tell.
std::vector<FixedField> read_layout_table(const std::string& path, std::optional<size_t> base);

}  // namespace fanfold
