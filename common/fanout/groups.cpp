#include "fanout/groups.h"

#include <algorithm>

#include "base/varint.h"
#include "keyed/key_sort.h"

namespace fanfold {
namespace {

// It comes before each chunk's rows. Until the next chunk is begun, its group knows the end.
struct Link {
  uint32_t end;
  uint32_t next;
};

// copy_padded() may write this far past a row.
constexpr size_t overshoot = 32;

}  // namespace

// Chunks go by where their rows start in the text, which is never 0.
struct Groups::Group {
  uint32_t end;
  uint32_t limit;
  uint64_t rows;
  uint32_t first_chunk;
  uint32_t last_chunk;
  uint32_t name;
  uint16_t chunk_count;
  bool was_handed_over;
};

Groups::Groups(Naming& naming, size_t memory) : naming_(naming), memory_(memory), table_(sizeof(Group)) {}

Groups::Group& Groups::group(uint32_t id) const { return *reinterpret_cast<Group*>(table_.state(id)); }

std::string_view Groups::name(uint32_t id) const {
  const char* place = names_.data() + group(id).name;
  const size_t size = take_varint(place);
  return {place, size};
}

size_t Groups::memory_besides_text(Keys new_labels) const {
  return table_.memory_with(new_labels) + names_.size() +
         order_.size_for(2 * (table_.size() + new_labels.size()) * sizeof(SortItem));
}

bool Groups::has_room_for(const LabelledRows& rows) const {
  const size_t text = text_size_ + rows.bytes() + rows.labels.size() * sizeof(Link);
  return std::max(text, names_size_) <= most_text &&
         memory_besides_text(rows.labels) + std::max(text, text_.size()) <= memory_;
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

void Groups::add(const LabelledRows& rows) {
  const size_t count = rows.labels.size();
  uint32_t ids[Rows::max_size];
  const size_t known = table_.size();
  table_.insert(rows.labels, ids);
  name_labels_from(known);

  // What the last chunks leave unused stays a small share of the memory, also if each row here starts one.
  const size_t room = std::min(memory_ - std::min(memory_, memory_besides_text({})), most_text);
  const size_t needed = text_size_ + rows.bytes() + count * sizeof(Link);
  largest_chunk_ =
      std::min({size_t{32} << 10, room / 4 / table_.size(), (room - std::min(room, needed)) / count});

  uint32_t start = rows.start;
  for (size_t row = 0; row < count; ++row) {
    constexpr size_t ahead = 12;
    if (row + ahead < count && text_.data() != nullptr) {
      const char* place = text_.data() + group(ids[row + ahead]).end;
      __builtin_prefetch(place, 1);
      __builtin_prefetch(place + 63, 1);
    }
    Group& to = group(ids[row]);
    const char* from = rows.text + start;
    const uint32_t size = rows.ends[row] - start;
    start = rows.ends[row];
    if (size == 0) continue;
    ++to.rows;
    const uint32_t end = to.end;
    if (size + overshoot <= to.limit - end) [[likely]] {
      to.end = end + size;
      copy_padded(text_.data() + end, from, size);
    } else {
      add_near_limit(to, {from, size});
    }
  }
}

void Groups::add_near_limit(Group& to, std::string_view row) {
  if (row.size() > to.limit - to.end) {
    const size_t capacity =
        std::max(row.size(), std::min(row.size() << std::min<int>(to.chunk_count, 16), largest_chunk_));
    const uint32_t chunk = text_size_ + sizeof(Link);
    text_size_ = chunk + capacity;
    if (text_size_ > text_.size()) text_.resize(text_size_ + std::min<size_t>(text_size_, 2 << 20));
    if (to.last_chunk == 0) {
      to.first_chunk = chunk;
      ++filled_count_;
    } else {
      store(text_.data() + to.last_chunk - sizeof(Link), Link{to.end, chunk});
    }
    to.last_chunk = to.end = chunk;
    to.limit = text_size_;
    to.chunk_count += to.chunk_count < UINT16_MAX;
  }
  to.end += row.copy(text_.data() + to.end, row.size());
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
    for (uint32_t chunk = from.first_chunk; chunk != 0;) {
      const Link link =
          chunk == from.last_chunk ? Link{from.end, 0} : load<Link>(text_.data() + chunk - sizeof(Link));
      batch.add_text({text_.data() + chunk, link.end - chunk});
      chunk = link.next;
    }
    from = {0, 0, from.rows, 0, 0, from.name, static_cast<uint16_t>(from.chunk_count / 2), true};
    if (batch.is_full()) batch.pass_on();
  }
  batch.pass_on();
  text_size_ = filled_count_ = 0;
}

}  // namespace fanfold
