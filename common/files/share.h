#pragma once

#include <cstdint>
#include <string_view>
#include <utility>

namespace fanfold {

struct Part {
  uint64_t index = 1;  // from 1
  uint64_t count = 1;
};

// The "I/N" of --part.
Part parse_part(std::string_view text);

// The first of the part's items and the one after its last, from 0. The larger shares come first.
std::pair<uint64_t, uint64_t> block_share(uint64_t total, Part part);

}  // namespace fanfold
