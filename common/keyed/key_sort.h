#pragma once

#include <algorithm>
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

namespace sort_detail {

inline constexpr size_t word_bytes = 7;

// Seven bytes of a padded key from `depth` on, and below them how many are left, 8 standing for more.
inline uint64_t word_at(std::string_view key, size_t depth) {
  const size_t left = std::min(key.size() - depth, word_bytes + 1);
  const uint64_t kept = ~(UINT64_MAX >> 8 * std::min(left, word_bytes));
  return (__builtin_bswap64(load<uint64_t>(key.data() + depth)) & kept) | left;
}

using LoadWords = std::function<void(std::span<SortItem>, size_t depth)>;
void sort(std::span<SortItem> items, SortItem* spare, const LoadWords& load_words);

}  // namespace sort_detail

// Sorts by the bytes of key_of(item.index), which is padded. `spare` has room for as many items.
template <class KeyOf>
void sort_keys(std::span<SortItem> items, SortItem* spare, KeyOf key_of) {
  sort_detail::sort(items, spare, [key_of](std::span<SortItem> some, size_t depth) {
    for (SortItem& item : some) item.word = sort_detail::word_at(key_of(item.index), depth);
  });
}

}  // namespace fanfold
