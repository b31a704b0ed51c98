#include "fanout/groups.h"

#include <algorithm>

#include "base/varint.h"
#include "keyed/key_sort.h"

namespace fanfold {
namespace {

// copy_padded() may write this far past a bundle.
constexpr size_t overshoot = 32;
// The text grows by a huge page at a time.
constexpr size_t text_step = 2 << 20;
// Offsets have 32 bits.
constexpr size_t most_bytes = size_t{2} << 30;

}  // namespace

// A stretch of the text. Chunks are numbered from 1, and the group knows where its last one ends.
struct Groups::Chunk {
  uint32_t start;
  uint32_t end;
  uint32_t next;
};

struct Groups::Group {
  uint32_t end;
  uint32_t limit;
  uint64_t rows;
  uint32_t first_chunk;
  uint32_t last_chunk;
  uint32_t name;
  uint8_t doublings;  // The next chunk has room for about 2 to this power of bundles.
  bool was_handed_over;
};

Groups::Groups(Naming& naming, size_t memory) : naming_(naming), memory_(memory), table_(sizeof(Group)) {}

Groups::Group& Groups::group(uint32_t id) const { return *reinterpret_cast<Group*>(table_.state(id)); }

std::string_view Groups::name(uint32_t id) const {
  const char* place = names_.data() + group(id).name;
  const size_t size = take_varint(place);
  return {place, size};
}

size_t Groups::room_for_text(Keys new_labels) const {
  const size_t taken = table_.memory_with(new_labels) + names_.size() +
                       chunks_.size_for((chunk_count_ + Rows::max_size) * sizeof(Chunk)) +
                       order_.size_for(2 * (table_.size() + new_labels.size()) * sizeof(SortItem)) +
                       text_step;
  return names_size_ > most_bytes ? 0 : std::min(memory_ - std::min(memory_, taken), most_bytes);
}

// Large writes are cheaper, until fresh memory and cache misses cost more than the calls that they save.
size_t Groups::ample_text() const {
  const size_t for_few = std::clamp<size_t>(filled_count_ * (128 << 10), 8 << 20, 32 << 20);
  return std::max(for_few, filled_count_ * (24 << 10));
}

bool Groups::find_room_for(const Bundles& bundles) {
  const size_t room = room_for_text(bundles.labels);
  if (text_size_ + bundles.bytes() >= room) return false;
  if (text_.size() > room) text_.resize(room);
  return true;
}

void Groups::name_labels_from(uint32_t first_id) {
  for (uint32_t id = first_id; id < table_.size(); ++id) {
    const std::string text = naming_.name_of(table_.key(id));
    names_.reserve(names_size_ + longest_varint + text.size());
    group(id).name = names_size_;
    char* place = store_varint(names_.data() + names_size_, text.size());
    names_size_ = place + text.copy(place, text.size()) - names_.data();
  }
}

void Groups::add(const Bundles& bundles) {
  const size_t count = bundles.labels.size();
  uint32_t ids[Rows::max_size];
  const size_t known = table_.size();
  table_.insert(bundles.labels, ids);
  name_labels_from(known);

  // What the last chunks leave unused stays a small share of the memory, also if each bundle here starts one.
  const size_t room = std::min(room_for_text({}), std::max(ample_text(), 2 * text_size_));
  const size_t spare = room - std::min(room, text_size_ + bundles.bytes());
  largest_chunk_ = std::min({size_t{32} << 10, room / 8 / (filled_count_ + 1), spare / count});

  uint32_t start = bundles.start;
  for (size_t i = 0; i < count; ++i) {
    constexpr size_t ahead = 12;
    if (i + ahead < count && text_.data() != nullptr) {
      const char* place = text_.data() + group(ids[i + ahead]).end;
      __builtin_prefetch(place, 1);
      __builtin_prefetch(place + 63, 1);
    }
    Group& to = group(ids[i]);
    const char* from = bundles.text + start;
    const uint32_t size = bundles.ends[i] - start;
    start = bundles.ends[i];
    if (size == 0) continue;
    to.rows += bundles.rows[i];
    const uint32_t end = to.end;
    if (size + overshoot <= to.limit - end) [[likely]] {
      to.end = end + size;
      copy_padded(text_.data() + end, from, size);
    } else {
      if (size > to.limit - end) add_chunk(to, size);
      std::memcpy(text_.data() + to.end, from, size);
      to.end += size;
    }
  }
}

void Groups::add_chunk(Group& to, size_t bundle_size) {
  constexpr int most_doublings = 16;
  chunks_.reserve((++chunk_count_ + 1) * sizeof(Chunk));
  auto* const chunks = chunks_.as<Chunk>();
  if (to.last_chunk == 0) {
    to.first_chunk = chunk_count_;
    ++filled_count_;
  } else {
    chunks[to.last_chunk].end = to.end;
    chunks[to.last_chunk].next = chunk_count_;
  }
  to.last_chunk = chunk_count_;
  chunks[chunk_count_].start = to.end = text_size_;
  to.limit = text_size_ += std::max(bundle_size, std::min(bundle_size << to.doublings, largest_chunk_));
  to.doublings += to.doublings < most_doublings;
  if (text_size_ <= text_.size()) return;
  const size_t whole_steps = (text_size_ + padding + text_step - 1) / text_step * text_step - padding;
  text_.resize(text_size_ < text_step / 16 ? 2 * text_size_ : whole_steps);
}

void Groups::sort_by_name() {
  const size_t count = table_.size();
  if (sorted_count_ == count) return;
  order_.reserve(2 * count * sizeof(SortItem));
  const std::span items(order_.as<SortItem>(), count);
  for (uint32_t id = 0; id < count; ++id) items[id] = {0, id, 0};
  sort_keys(items, items.data() + count, [this](uint32_t id) { return name(id); });
  sorted_count_ = count;
  const auto twin = std::ranges::find(items, 1U, &SortItem::note);
  if (twin == items.end()) return;
  const auto [one, other] = std::minmax(twin[-1].index, twin->index);
  throw shared_file_error(name(one), naming_.values_of(table_.key(one)),
                          naming_.values_of(table_.key(other)));
}

void Groups::hand_over(const PortionTaker& take) {
  sort_by_name();
  PortionBatch batch(take);
  for (const SortItem& item : std::span(order_.as<SortItem>(), sorted_count_)) {
    const uint32_t id = item.index;
    Group& from = group(id);
    batch.begin({name(id), table_.key(id), from.rows, !from.was_handed_over});
    for (uint32_t number = from.first_chunk; number != 0;) {
      const Chunk& chunk = chunks_.as<Chunk>()[number];
      const bool is_last = number == from.last_chunk;
      batch.add_text({text_.data() + chunk.start, text_.data() + (is_last ? from.end : chunk.end)});
      number = is_last ? 0 : chunk.next;
    }
    from.end = from.limit = from.first_chunk = from.last_chunk = 0;
    from.was_handed_over = true;
    if (batch.is_full()) batch.pass_on();
  }
  batch.pass_on();
  text_size_ = chunk_count_ = filled_count_ = 0;
}

}  // namespace fanfold
