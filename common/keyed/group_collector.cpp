#include "keyed/group_collector.h"

#include <bit>
#include <numeric>

#include "base/spin.h"

namespace fanfold {
namespace {

constexpr size_t largest_own_table = 6 << 20;
// Beyond this, a table's misses and growth cost more than sorting does.
constexpr double most_groups_worth_a_table = 4 << 20;
// Where fewer keys are new, as in sorted input, emptying a small table often costs less than a large one.
constexpr double new_share_worth_sharing = 1. / 16;
constexpr size_t most_shards = 64;
// A shard is held for longer only while it grows or is emptied, or by a thread that is not running.
constexpr std::chrono::microseconds patience(100);

// A batch's keys, with their places in it.
class KeysByShard {
 public:
  KeysByShard(Keys keys, size_t shards) {
    uint64_t shard_of[Rows::max_size];
    hash_keys(keys, shard_of);
    for (uint64_t& hash : std::span(shard_of, keys.size())) {
      // Tables use the bits above and below these.
      hash = (hash >> 32 & 0xFFFF) * shards >> 16;
      ++sizes_[hash];
    }
    std::exclusive_scan(sizes_, sizes_ + shards, ends_, 0U);
    for (size_t shard = 0; shard < shards; ++shard) filled_shards_ |= uint64_t{sizes_[shard] != 0} << shard;
    for (uint32_t entry = 0; entry < keys.size(); ++entry) {
      const uint32_t place = ends_[shard_of[entry]]++;
      keys_[place] = keys[entry];
      entries_[place] = entry;
    }
  }

  // A bit for each.
  uint64_t filled_shards() const { return filled_shards_; }
  Keys keys(size_t shard) const { return {keys_ + ends_[shard] - sizes_[shard], sizes_[shard]}; }
  Selection entries(size_t shard) const { return {entries_ + ends_[shard] - sizes_[shard], sizes_[shard]}; }

 private:
  uint64_t filled_shards_ = 0;
  uint32_t sizes_[most_shards] = {};
  uint32_t ends_[most_shards];
  std::string_view keys_[Rows::max_size];
  uint32_t entries_[Rows::max_size];
};

}  // namespace

SharedGroups::SharedGroups(const Measures& measures, size_t memory, SortedRuns& runs, bool has_bare_keys)
    : measures_(measures), runs_(runs), has_bare_keys_(has_bare_keys) {
  const size_t threads = runs.budget().threads;
  builder_memory_ = RunBuilder::share_of(memory / threads);
  const size_t for_tables = memory / threads - builder_memory_;
  own_table_memory_ = std::min(for_tables / 4, largest_own_table);
  // With more shards than threads, most are free at any time.
  const size_t count = threads == 1 ? 1 : std::min(2 * threads, most_shards);
  while (shards_.size() < count)
    shards_.emplace_back(measures, (for_tables - own_table_memory_) * threads / count);
}

size_t SharedGroups::size() const {
  size_t size = 0;
  for (const Shard& shard : shards_) size += shard.table.size();
  return size;
}

GroupCollector::GroupCollector(SharedGroups& shared)
    : shared_(shared),
      builder_(shared.measures_, shared.builder_memory_, shared.runs_, shared.has_bare_keys_),
      own_table_(shared.measures_, shared.own_table_memory_) {}

void GroupCollector::add(Keys keys, const Update& update) {
  if (builder_.take_sign_of_repeats() && way_ == Way::no_table) way_ = Way::own_table;
  switch (way_) {
    case Way::own_table:
      return add_to_own(keys, update);
    case Way::shared_tables:
      return add_to_shared(keys, update);
    case Way::no_table:
      return add_without_table(keys, update);
  }
}

// Of a forecast about the keys of so many shards.
bool GroupCollector::is_beyond_tables(const GroupTable::Forecast& forecast, size_t shards) const {
  const double share = static_cast<double>(shards) / static_cast<double>(shared_.shards_.size());
  return forecast.outgrows(std::min(static_cast<double>(shards * shared_.shards_[0].table.memory()),
                                    share * most_groups_worth_a_table * forecast.group_size / 2));
}

void GroupCollector::add_to_own(Keys keys, const Update& update) {
  const auto forecast = own_table_.add(keys, first_rows(keys.size()), update, builder_);
  if (!forecast) return;
  if (forecast->table_is_full ? forecast->new_share < new_share_worth_sharing
                              : !forecast->outgrows(static_cast<double>(own_table_.memory()) / 2)) {
    return;
  }
  way_ = is_beyond_tables(*forecast, shared_.shards_.size()) ? Way::no_table : Way::shared_tables;
  own_table_.move_out(builder_);
}

void GroupCollector::add_to_shard(GroupTable& table, Keys keys, Selection entries, const Update& update) {
  const auto forecast = table.add(keys, entries, update, builder_);
  if (!forecast) return;
  if (!is_beyond_tables(*forecast, 1)) return table.prepare_for(*forecast);
  way_ = Way::no_table;
  table.move_out(builder_);
}

void GroupCollector::add_to_shared(Keys keys, const Update& update) {
  auto& shards = shared_.shards_;
  if (shards.size() == 1) return add_to_shard(shards[0].table, keys, first_rows(keys.size()), update);
  const KeysByShard sorted(keys, shards.size());
  uint64_t left = sorted.filled_shards();
  const auto serve_free_shards = [&] {
    for (uint64_t untried = left; untried != 0; untried &= untried - 1) {
      const int number = std::countr_zero(untried);
      const std::unique_lock lock(shards[number].mutex, std::try_to_lock);
      if (!lock) continue;
      add_to_shard(shards[number].table, sorted.keys(number), sorted.entries(number), update);
      left ^= uint64_t{1} << number;
    }
    return left == 0;
  };
  if (spin_until(serve_free_shards, patience) || serve_free_shards()) return;
  for (; left != 0; left &= left - 1)
    own_table_.add(sorted.keys(std::countr_zero(left)), sorted.entries(std::countr_zero(left)), update,
                   builder_);
}

void GroupCollector::add_without_table(Keys keys, const Update& update) {
  const size_t state_size = shared_.measures_.state_size();
  if (state_size > 0) {
    char* states[Rows::max_size];
    loose_states_.resize(keys.size() * state_size);
    std::memset(loose_states_.data(), 0, loose_states_.size());
    for (size_t i = 0; i < keys.size(); ++i) states[i] = loose_states_.data() + i * state_size;
    update(first_rows(keys.size()), {states, keys.size()}, loose_space_);
  }
  for (size_t i = 0; i < keys.size(); ++i)
    builder_.add(keys[i], loose_states_.data() + i * state_size, loose_space_);
  loose_space_.heap.clear();
}

void GroupCollector::take_over_shared() {
  for (size_t next = 0; (next = shared_.shards_moved_out_++) < shared_.shards_.size();)
    shared_.shards_[next].table.move_out(builder_);
}

void GroupCollector::flush() {
  own_table_.move_out(builder_);
  builder_.flush();
}

}  // namespace fanfold
