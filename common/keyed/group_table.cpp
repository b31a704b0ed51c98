#include "keyed/group_table.h"

namespace fanfold {
namespace {

// Keys that are not looked up are sorted while they are still in the last cache.
constexpr size_t memory_for_sorting = 24 << 20;
constexpr size_t least_size_to_judge = 32 << 10;
// Beyond this, a table's misses and growth cost more than sorting does.
constexpr size_t most_groups_worth_a_table = 8 << 20;

}  // namespace

GroupTable::GroupTable(const Measures& measures, size_t memory, SortedRuns& runs)
    : measures_(measures),
      memory_(std::min(memory, StateHeap::largest)),
      runs_(runs),
      table_(measures.state_size()) {}

size_t GroupTable::limit() const { return looks_up_ ? memory_ : std::min(memory_, memory_for_sorting); }

size_t GroupTable::memory_with(Keys keys) const {
  return table_.memory_with(keys) + space_.heap.memory() +
         std::max(sort_space_.size(), 2 * sizeof(SortItem) * (size() + keys.size()));
}

void GroupTable::place(Keys keys, uint32_t* ids) {
  if (memory_with(keys) > limit()) {
    flush();
    // What is kept of a larger table, or of longer keys, may leave no room.
    if (memory_with(keys) > limit()) {
      table_ = KeyTable(measures_.state_size());
      sort_space_ = {};
    }
  }
  if (!looks_up_) return table_.append(keys, ids);
  table_.insert(keys, ids);
  lookups_since_ += keys.size();
  if (size() >= std::max(least_size_to_judge, 2 * size_when_judged_)) judge_lookups();
}

// The share of keys that were found tells how many groups there are in all.
void GroupTable::judge_lookups() {
  const size_t found = lookups_since_ - (size() - size_when_judged_);
  const double usual_size = static_cast<double>(size() + size_when_judged_) / 2;
  const double groups = usual_size * static_cast<double>(lookups_since_) / static_cast<double>(found + 1);
  const size_t room = std::min(memory_ / (memory_with({}) / size()), most_groups_worth_a_table);
  looks_up_ = groups <= 3.0 * static_cast<double>(room) || found > lookups_since_ / 3;
  size_when_judged_ = size();
  lookups_since_ = 0;
}

std::span<const SortItem> GroupTable::sort() {
  if (const size_t needed = 2 * sizeof(SortItem) * size(); needed > sort_space_.size()) {
    sort_space_ = {};
    sort_space_.resize(needed);
  }
  const std::span items(sort_space_.as<SortItem>(), size());
  for (uint32_t id = 0; id < items.size(); ++id) items[id].index = id;
  sort_keys(items, items.data() + items.size(), [this](uint32_t id) { return table_.key(id); });
  return items;
}

void GroupTable::flush() {
  if (size() == 0) return;
  const std::span<const SortItem> items = sort();
  Run run = runs_.start_run(size() * (table_.key(0).size() + 2 + measures_.state_size() / 4));
  Buffer payload;
  size_t repeats = 0;
  for (size_t at = 0; at < items.size(); ++at) {
    table_.prefetch(items[std::min(at + 32, items.size() - 1)].index);
    table_.prefetch_key(items[std::min(at + 16, items.size() - 1)].index);
    const uint32_t id = items[at].index;
    measures_.save(state(id), payload, space_);
    if (at + 1 < items.size() && items[at + 1].note != 0) {
      measures_.merge(state(items[at + 1].index), payload.view(), space_);
      ++repeats;
    } else {
      pages_.add({table_.key(id), payload.view()});
      if (pages_.is_full()) pages_.move_to(run);
    }
    space_.arena.clear();
  }
  pages_.move_to(run);
  runs_.add(std::move(run));

  looks_up_ |= repeats > items.size() / 3;
  size_when_judged_ = lookups_since_ = 0;
  table_.clear();
  space_.heap = {};
  if (items.size() * 4 * sizeof(SortItem) < sort_space_.size()) sort_space_ = {};
}

}  // namespace fanfold
