#include "keyed/group_table.h"

#include <fmt/core.h>

#include "base/error.h"

namespace fanfold {
namespace {

// Larger piles would leave the last cache, and smaller ones make more runs to merge.
constexpr size_t heaviest_pile = 6 << 20;
constexpr size_t least_size_to_judge = 16 << 10;
// Beyond this, a table's misses and growth cost more than sorting does.
constexpr size_t most_groups_worth_a_table = 4 << 20;

}  // namespace

GroupTable::GroupTable(const Measures& measures, size_t memory, SortedRuns& runs, bool has_bare_keys)
    : measures_(measures),
      pile_memory_(std::min(memory / 3, heaviest_pile)),
      table_memory_(std::min(memory - pile_memory_ / 2 * 3, StateHeap::largest)),
      runs_(runs),
      has_bare_keys_(has_bare_keys),
      table_(measures.state_size()),
      combiner_(measures) {}

void GroupTable::add(Keys keys, const Update& update) {
  if (looks_up_ && table_.memory_with(keys) + space_.heap.memory() > table_memory_) empty_table();
  looks_up_ ? look_up(keys, update) : pile_up(keys, update);
}

void GroupTable::look_up(Keys keys, const Update& update) {
  uint32_t ids[Rows::max_size];
  table_.insert(keys, ids);
  if (measures_.size() > 0) {
    char* states[Rows::max_size];
    table_.find_states({ids, keys.size()}, states);
    update({states, keys.size()}, space_);
  }
  lookups_since_ += keys.size();
  if (table_.size() >= std::max(least_size_to_judge, 2 * size_when_judged_)) judge_lookups();
}

// The share of keys that were found tells how many groups there are in all.
void GroupTable::judge_lookups() {
  const size_t size = table_.size();
  const size_t found = lookups_since_ - (size - size_when_judged_);
  const double lookups_for_each_find = static_cast<double>(lookups_since_) / static_cast<double>(found + 1);
  const double groups = static_cast<double>(size + size_when_judged_) / 2 * lookups_for_each_find;
  const size_t room = table_memory_ / ((table_.memory_with({}) + space_.heap.memory()) / size);
  size_when_judged_ = size;
  lookups_since_ = 0;
  if (groups <= static_cast<double>(std::min(2 * room, most_groups_worth_a_table)) ||
      lookups_for_each_find < 2)
    return;
  empty_table();
  table_ = KeyTable(measures_.state_size());
  looks_up_ = false;
}

void GroupTable::empty_table() {
  for (uint32_t id = 0; id < table_.size(); ++id) pile_up(table_.key(id), table_.state(id));
  size_when_judged_ = lookups_since_ = 0;
  table_.clear();
  space_.heap = {};
  // What is kept for longer keys, or for more, may leave no room for the next.
  if (table_.memory_with({}) > table_memory_) table_ = KeyTable(measures_.state_size());
}

void GroupTable::pile_up(Keys keys, const Update& update) {
  const size_t state_size = measures_.state_size();
  if (state_size > 0) {
    char* states[Rows::max_size];
    loose_states_.resize(keys.size() * state_size);
    std::memset(loose_states_.data(), 0, loose_states_.size());
    for (size_t i = 0; i < keys.size(); ++i) states[i] = loose_states_.data() + i * state_size;
    update({states, keys.size()}, space_);
  }
  for (size_t i = 0; i < keys.size(); ++i) pile_up(keys[i], loose_states_.data() + i * state_size);
  space_.heap.clear();
}

inline void GroupTable::pile_up(std::string_view key, const char* state) {
  if (measures_.size() > 0) {
    measures_.save(state, payload_, space_);
    space_.arena.clear();
  }
  if (has_bare_keys_) key = encode_bare(key, key_);
  if (key.size() + payload_.size() > runs_.budget().longest_record) {
    throw Error(fmt::format("a group's key and values take {} bytes, which is over a sixteenth of --memory",
                            key.size() + payload_.size()));
  }
  pile_.add({key, payload_.view()});
  if (pile_.weight() >= pile_memory_) write_run();
}

void GroupTable::write_run() {
  const size_t count = pile_.count();
  Run run = runs_.start_run(pile_.size() + pile_.size() / 32);
  size_t kept = 0;
  combiner_.combine(pile_.take_sorted(), [&](Record record) {
    pages_.add(record);
    ++kept;
    if (pages_.is_full()) pages_.move_to(run);
  });
  pages_.move_to(run);
  runs_.add(std::move(run));
  looks_up_ |= kept < count / 2;
}

void GroupTable::flush() {
  empty_table();
  if (pile_.count() > 0) write_run();
}

}  // namespace fanfold
