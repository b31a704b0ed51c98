#pragma once

#include "keyed/run.h"

namespace fanfold {

// Records in the order of their keys.
struct SortedRecords {
  static constexpr size_t ahead = 12;  // So many items past the end may be read.

  std::span<const SortItem> items;
  const char* bytes;

  // For a walk from first to last: it fetches a later record meanwhile.
  Record record(size_t place) const {
    const char* later = bytes + items.data()[place + ahead].index;
    __builtin_prefetch(later);
    __builtin_prefetch(later + padding - 1);
    return Record::at(bytes + items[place].index);
  }
  bool repeats(size_t place) const { return place < items.size() && items[place].note != 0; }
};

// Records in any order, few enough to be sorted in the cache.
class RecordPile {
 public:
  // The two append the record's parts in place: a copy would have to wait for their small writes. Returns
  // the size of the parts.
  template <class AppendKey, class AppendPayload>
  size_t add(AppendKey append_key, AppendPayload append_payload) {
    const size_t start = bytes_.size() + 2;
    bytes_.resize(start);
    append_key(bytes_);
    const size_t key_size = bytes_.size() - start;
    append_payload(bytes_);
    const size_t size = bytes_.size() - start;
    ++count_;
    if ((key_size | (size - key_size)) < 0x80) {
      bytes_.data()[start - 2] = static_cast<char>(key_size);
      bytes_.data()[start - 1] = static_cast<char>(size - key_size);
    } else {
      put_long_sizes(start, key_size);
    }
    return size;
  }
  void add_written(std::string_view records, size_t count) {
    bytes_.append(records);
    count_ += count;
  }
  size_t count() const { return count_; }
  size_t size() const { return bytes_.size(); }
  size_t weight() const { return weight_of(bytes_.size(), count_); }

  // Empties the pile. The result lasts until more is added.
  SortedRecords take_sorted(bool are_in_order = false);

 private:
  void put_long_sizes(size_t start, size_t key_size);

  Buffer bytes_;
  size_t count_ = 0;
  Pages items_;
};

}  // namespace fanfold
