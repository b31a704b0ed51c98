#pragma once

#include <atomic>
#include <deque>
#include <mutex>

#include "keyed/group_table.h"

namespace fanfold {

// The tables that all threads share, each for the keys of some hashes, and the terms on which they collect.
class SharedGroups {
 public:
  // `memory` is for these tables and for a collector on each of the budget's threads.
  SharedGroups(const Measures& measures, size_t memory, SortedRuns& runs, bool has_bare_keys);

  // While no thread adds any.
  size_t size() const;

 private:
  friend class GroupCollector;

  struct alignas(128) Shard {
    Shard(const Measures& measures, size_t memory) : table(measures, memory) {}

    std::mutex mutex;
    GroupTable table;
  };

  const Measures& measures_;
  SortedRuns& runs_;
  bool has_bare_keys_;
  size_t builder_memory_;
  size_t own_table_memory_;
  std::deque<Shard> shards_;
  std::atomic<size_t> shards_moved_out_ = 0;
};

// Brings one thread's rows together by key, in whichever way is quickest for the number of groups. The way
// has no effect on the result, since the merge of the runs joins what is left apart.
class GroupCollector {
 public:
  explicit GroupCollector(SharedGroups& shared);

  // `update` is not called if there are no measures.
  void add(Keys keys, const Update& update);
  size_t size() const { return own_table_.size() + builder_.waiting(); }
  // After the last row of all threads. Any number of collectors may help.
  void take_over_shared();
  void flush();

 private:
  enum class Way {
    own_table,      // few groups, which stay in this core's cache
    shared_tables,  // so many that each thread would meet most of them as new
    no_table,       // keys hardly ever come again, and the sort finds those that do
  };

  void add_to_own(Keys keys, const Update& update);
  void add_to_shared(Keys keys, const Update& update);
  void add_to_shard(GroupTable& table, Keys keys, Selection entries, const Update& update);
  void add_without_table(Keys keys, const Update& update);
  bool is_beyond_tables(const GroupTable::Forecast& forecast, size_t shards) const;

  SharedGroups& shared_;
  Way way_ = Way::own_table;
  RunBuilder builder_;
  GroupTable own_table_;
  Buffer loose_states_;
  Workspace loose_space_;
};

}  // namespace fanfold
