#pragma once

#include "keyed/key_table.h"
#include "keyed/measures.h"

namespace fanfold {

// One thread's groups. When they fill its memory, they leave as a sorted run. Where keys hardly ever come
// again before that, it stops looking them up, and leaves the sort to bring them together.
class GroupTable {
 public:
  GroupTable(const Measures& measures, size_t memory, SortedRuns& runs);

  // Sets ids[i] to the group of keys[i], whose state is good until the next call.
  void place(Keys keys, uint32_t* ids);
  char* state(uint32_t id) const { return table_.state(id); }
  Workspace& space() { return space_; }
  size_t size() const { return table_.size(); }

  void flush();

 private:
  size_t limit() const;
  size_t memory_with(Keys keys) const;
  void judge_lookups();
  std::span<const SortItem> sort();

  const Measures& measures_;
  size_t memory_;
  SortedRuns& runs_;
  KeyTable table_;
  Workspace space_;
  Pages sort_space_;
  PageWriter pages_;

  bool looks_up_ = true;
  size_t size_when_judged_ = 0;
  size_t lookups_since_ = 0;
};

}  // namespace fanfold
