#include "base/text_needle.h"

#include <bit>

#include "base/bytes.h"
#include "base/text.h"

namespace fanfold {

size_t Needle::find(std::string_view padded, size_t from) const {
  const size_t size = text_.size();
  if (size == 0) return from;
  const size_t middle = size / 2, last = size - 1;
  const Bytes case_bits = all_bytes(case_bit_);
  const Bytes firsts = case_bits | all_bytes(text_[0]), middles = case_bits | all_bytes(text_[middle]),
              lasts = case_bits | all_bytes(text_[last]);
  const auto candidates = [&](const char* at) {
    return std::bit_cast<Words>(((load<Bytes>(at) | case_bits) == firsts) &
                                ((load<Bytes>(at + middle) | case_bits) == middles) &
                                ((load<Bytes>(at + last) | case_bits) == lasts));
  };
  size_t place = 0;
  const auto confirmed = [&](size_t word, uint64_t found) {
    for (found &= each_byte; found != 0; found &= found - 1) {
      place = word + std::countr_zero(found) / 8;
      if (place + size > padded.size()) return false;
      const std::string_view there(padded.data() + place, size);
      if (case_bit_ != 0 ? equal_ignoring_ascii_case(there, text_) : there == text_) return true;
    }
    return false;
  };
  for (size_t at = from; at + size <= padded.size(); at += 32) {
    const Words low = candidates(padded.data() + at), high = candidates(padded.data() + at + 16);
    if (!any(std::bit_cast<Bytes>(low | high))) continue;
    if (confirmed(at, low[0]) || confirmed(at + 8, low[1]) || confirmed(at + 16, high[0]) ||
        confirmed(at + 24, high[1])) {
      return place;
    }
  }
  return padded.npos;
}

}  // namespace fanfold
