#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "files/list_writer.h"

namespace fanfold {

inline constexpr uint64_t most_split_lists = 1'000'000;

// Writes `folder`/1 to `folder`/`count`, empty past the end of `shares`, in place of an earlier split and in
// one step. Refuses a folder that holds anything else, and leaves alone one that holds this split.
void write_split(const std::vector<Files>& shares, uint64_t count, const ListFormat& format,
                 const std::string& folder);

}  // namespace fanfold
