#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "fanout/backlog.h"
#include "fanout/draft.h"
#include "fanout/groups.h"
#include "fanout/ledger.h"
#include "job/projection.h"

namespace fanfold {

// One run that deals a table's rows out to the files of a folder. Rows are grouped in memory. When that is
// full they go to a draft of the folder, for as long as each file gets a fair amount, and else to a backlog.
class FanOut {
 public:
  struct Plan {
    std::string folder;
    Scheme scheme;
    std::vector<size_t> key;
    Heading heading;
    Terms terms;
    bool appends = false;
    uint64_t most_files = 0;
    Resources resources;
  };

  using NameTaker = std::function<void(std::string_view name)>;

  // Refuses a folder that finish() would refuse as it is now.
  explicit FanOut(Plan plan);

  Job job(const Projection& projection);
  // Replaces the folder, or adds to it. Before that, calls `note` with the sorted names of this run's files.
  void finish(const NameTaker& note);

 private:
  LockedAppend::Locking locking() const;
  void check_folder(const LockedAppend& lock) const;
  void add(const Bundles& bundles);
  void add_every_bucket();
  bool is_worth_writing() const;
  void make_room();
  void hand_over(const NameTaker& note, const PortionTaker& take);
  void complete_draft(const NameTaker& note);
  void append(ManifestReader earlier, LockedAppend& lock, const NameTaker& note);

  Plan plan_;
  Budget budget_;
  unsigned writers_;
  Naming naming_;
  std::optional<Draft> draft_;
  std::optional<Groups> groups_;
  std::optional<Backlog> backlog_;
};

}  // namespace fanfold
