#include "keyed/record_pile.h"

namespace fanfold {

void RecordPile::put_long_sizes(size_t start, size_t key_size) {
  const size_t size = bytes_.size() - start;
  char sizes[2 * longest_varint];
  const size_t length = store_varint(store_varint(sizes, key_size), size - key_size) - sizes;
  bytes_.resize(bytes_.size() + length - 2);
  char* const record = bytes_.data() + start - 2;
  std::memmove(record + length, record + 2, size);
  std::memcpy(record, sizes, length);
}

SortedRecords RecordPile::take_sorted(bool are_in_order) {
  const size_t needed = (2 * count_ + SortedRecords::ahead) * sizeof(SortItem);
  // What many short records needed must not stay beside a few long ones.
  if (needed > items_.size() || needed < items_.size() / 2) items_.resize(needed + needed / 8);
  const std::span items(items_.as<SortItem>(), std::exchange(count_, 0));
  const char* const bytes = bytes_.data();
  const auto key_at = [=](uint32_t offset) { return Record::at(bytes + offset).key; };
  std::string_view alike = items.empty() ? "" : key_at(0);
  const char* next = bytes;
  for (SortItem& item : items) {
    const Record record = Record::at(next);
    item = {0, static_cast<uint32_t>(next - bytes), 0};
    alike = alike.substr(0, common_prefix(alike, record.key));
    next = record.end();
  }
  if (!are_in_order) sort_keys(items, items.data() + items.size(), key_at, alike.size());
  bytes_.clear();
  return {items, bytes};
}

}  // namespace fanfold
