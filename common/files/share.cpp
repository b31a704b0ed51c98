#include "files/share.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

namespace fanfold {

Part parse_part(std::string_view text) {
  const auto number = [](std::string_view digits) { return whole_number<uint64_t>(digits).value_or(0); };
  const size_t slash = text.find('/');
  const Part part{number(text.substr(0, slash)), slash == text.npos ? 0 : number(text.substr(slash + 1))};
  if (part.index < 1 || part.index > part.count) {
    throw UsageError("--part takes I/N, with I from 1 to N, not " + excerpt(text),
                     text.starts_with("0/") ? "parts count from 1, as in sbatch --array=1-N" : "");
  }
  return part;
}

std::pair<uint64_t, uint64_t> block_share(uint64_t total, Part part) {
  const auto end_of = [&](uint64_t shares) {
    return shares * (total / part.count) + std::min(shares, total % part.count);
  };
  return {end_of(part.index - 1), end_of(part.index)};
}

}  // namespace fanfold
