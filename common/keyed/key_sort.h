#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>

#include "base/buffer.h"

namespace fanfold {

struct SortItem {
  uint64_t word;   // the sorter's
  uint32_t index;  // the caller's
  uint32_t note;   // after sorting, 1 if the key is the same as the one before, else 0
};

// Of padded bytes, a word at a time: a call to the C library would cost more than it saves.
inline size_t common_prefix(std::string_view a, std::string_view b) {
  const size_t most = std::min(a.size(), b.size());
  for (size_t at = 0; at < most; at += 8) {
    const uint64_t difference = load<uint64_t>(a.data() + at) ^ load<uint64_t>(b.data() + at);
    if (difference != 0) return std::min<size_t>(most, at + std::countr_zero(difference) / 8);
  }
  return most;
}

namespace sort_detail {

inline constexpr size_t word_bytes = 7;

// Seven bytes of a padded key from `depth` on, and below them how many are left, 8 standing for more.
inline uint64_t word_at(std::string_view key, size_t depth) {
  const size_t left = std::min(key.size() - depth, word_bytes + 1);
  const uint64_t kept = ~(UINT64_MAX >> 8 * std::min(left, word_bytes));
  return (__builtin_bswap64(load<uint64_t>(key.data() + depth)) & kept) | left;
}

using LoadWords = std::function<void(std::span<SortItem>, size_t depth)>;
void sort(std::span<SortItem> items, SortItem* spare, const LoadWords& load_words, size_t depth);

}  // namespace sort_detail

// Sorts by the bytes of key_of(item.index), which is padded. `spare` has room for as many items. The keys
// are known to share their first `alike` bytes.
template <class KeyOf>
void sort_keys(std::span<SortItem> items, SortItem* spare, KeyOf key_of, size_t alike = 0) {
  sort_detail::sort(
      items, spare,
      [key_of](std::span<SortItem> some, size_t depth) {
        for (SortItem& item : some) item.word = sort_detail::word_at(key_of(item.index), depth);
      },
      alike);
}

}  // namespace fanfold
