#pragma once

#include "keyed/key_table.h"
#include "keyed/measures.h"

namespace fanfold {

// One thread's groups. When they fill its memory, they leave as sorted runs. Where keys hardly ever come
// again before that, it stops looking them up, and leaves the sort to bring them together.
class GroupTable {
 public:
  // Adds rows to the states of their groups.
  using Update = std::function<void(std::span<char* const> states, Workspace& space)>;

  GroupTable(const Measures& measures, size_t memory, SortedRuns& runs, bool has_bare_keys = false);

  // `update` gets a state for each key, unless there are no measures.
  void add(Keys keys, const Update& update);
  size_t size() const { return table_.size() + pile_.count(); }
  void flush();

 private:
  void look_up(Keys keys, const Update& update);
  void pile_up(Keys keys, const Update& update);
  void pile_up(std::string_view key, const char* state);
  void judge_lookups();
  void empty_table();
  void write_run();

  const Measures& measures_;
  size_t pile_memory_;
  size_t table_memory_;
  SortedRuns& runs_;
  bool has_bare_keys_;
  KeyTable table_;
  Buffer loose_states_;
  Workspace space_;
  Buffer key_;
  Buffer payload_;
  RecordPile pile_;
  Accumulator combiner_;
  PageWriter pages_;

  bool looks_up_ = true;
  size_t size_when_judged_ = 0;
  size_t lookups_since_ = 0;
};

}  // namespace fanfold
