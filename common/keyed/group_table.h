#pragma once

#include <optional>

#include "keyed/key_table.h"
#include "keyed/run_builder.h"

namespace fanfold {

// Adds entry entries[i] of the batch to states[i].
using Update = std::function<void(Selection entries, std::span<char* const> states, Workspace& space)>;

// Groups and their states, in so much memory. When that is full they move out. For one thread at a time.
class GroupTable {
 public:
  // What the latest lookups say about the input.
  struct Forecast {
    double groups;       // in all, were the keys equally common
    double new_share;    // of the keys that were looked up
    double group_size;   // in bytes
    bool table_is_full;  // and has been emptied

    // Whether most keys would still be new in a table of so many bytes.
    bool outgrows(double memory) const { return groups * group_size > 2 * memory && new_share > .5; }
  };

  GroupTable(const Measures& measures, size_t memory)
      : measures_(measures), memory_(std::min(memory, StateHeap::largest)), table_(measures.state_size()) {}

  // keys[i] is that of entries[i]. There is a forecast each time that the table has doubled or filled.
  std::optional<Forecast> add(Keys keys, Selection entries, const Update& update, RunBuilder& out);
  // Saves the steps by which the table would grow.
  void prepare_for(const Forecast& forecast);
  size_t size() const { return table_.size(); }
  size_t memory() const { return memory_; }
  // Also gives the memory back.
  void move_out(RunBuilder& out);

 private:
  size_t memory_with(Keys keys) const { return table_.memory_with(keys) + space_.heap.memory(); }
  Forecast make_forecast(bool is_full);
  void pass_on(RunBuilder& out);
  void empty(RunBuilder& out);

  const Measures& measures_;
  size_t memory_;
  KeyTable table_;
  Workspace space_;
  size_t size_at_forecast_ = 0;
  size_t lookups_since_ = 0;
};

}  // namespace fanfold
