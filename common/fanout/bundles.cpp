#include "fanout/bundles.h"

#include <algorithm>
#include <numeric>

#include "keyed/key_set.h"

// A parcel's side has, for each batch: the count of bundles, where each ends, its rows, and the labels.
namespace fanfold {
namespace {

// With more, a batch has hardly two rows for each.
constexpr size_t most_labels = Rows::max_size / 2;
constexpr size_t usual_labels_size = 256 << 10;

void pack(Keys labels, const uint32_t* ends, const uint32_t* rows, Buffer& side) {
  side.set_end(store<uint32_t>(side.room(sizeof(uint32_t)), labels.size()));
  for (const uint32_t* numbers : {ends, rows})
    side.append({reinterpret_cast<const char*>(numbers), labels.size() * sizeof(uint32_t)});
  pack_keys(labels, side);
}

}  // namespace

void Bundler::write(Rows& rows, Selection selection, Parcel& parcel) {
  const Keys labels = labeller_.label(rows, selection);
  const bool are_huge = static_cast<size_t>(labels.back().end() - labels.front().begin()) > usual_labels_size;
  if (few_labels_ &&
      (are_huge || few_labels_->size() > most_labels || few_labels_->memory_used() > usual_labels_size))
    few_labels_.reset();
  if (few_labels_) return write_by_label(rows, selection, labels, parcel);

  uint32_t ends[Rows::max_size], ones[Rows::max_size];
  writer_.write(rows, selection, parcel.text, ends);
  std::fill_n(ones, labels.size(), 1);
  pack(labels, ends, ones, parcel.side);
  // Not every thread can keep the room for a huge key.
  if (are_huge) labeller_ = {scheme_, key_};
}

void Bundler::write_by_label(Rows& rows, Selection selection, Keys labels, Parcel& parcel) {
  uint32_t ids[Rows::max_size];
  few_labels_->insert(labels, ids);
  const size_t known = few_labels_->size();
  uint32_t sizes[most_labels + Rows::max_size], places[most_labels + Rows::max_size];
  std::fill_n(sizes, known, 0);
  for (const uint32_t id : std::span(ids, labels.size())) ++sizes[id];
  std::exclusive_scan(sizes, sizes + known, places, 0U);
  uint32_t sorted[Rows::max_size], ends[Rows::max_size];
  for (size_t i = 0; i < selection.size(); ++i) sorted[places[ids[i]]++] = selection[i];
  writer_.write(rows, {sorted, selection.size()}, parcel.text, ends);

  std::string_view present[Rows::max_size];
  size_t count = 0;
  for (uint32_t id = 0; id < known; ++id) {
    if (sizes[id] == 0) continue;
    present[count] = few_labels_->key(id);
    ends[count] = ends[places[id] - 1];
    sizes[count++] = sizes[id];
  }
  pack({present, count}, ends, sizes, parcel.side);
}

void for_each_batch(const Parcel& parcel, const std::function<void(const Bundles&)>& take) {
  KeyUnpacker unpacker;
  uint32_t ends[Rows::max_size], rows[Rows::max_size];
  uint32_t start = 0;
  for (std::string_view side = parcel.side.view(); !side.empty();) {
    const size_t count = load<uint32_t>(side.data());
    side.remove_prefix(sizeof(uint32_t));
    for (uint32_t* numbers : {ends, rows})
      side.remove_prefix(side.copy(reinterpret_cast<char*>(numbers), count * sizeof(uint32_t)));
    take({unpacker.unpack(side, count), parcel.text.data(), start, ends, rows});
    start = ends[count - 1];
  }
}

}  // namespace fanfold
