#pragma once

#include "keyed/key_codec.h"
#include "keyed/measures.h"

namespace fanfold {

// Takes one thread's groups in any order, also the same one many times, and passes them on as sorted runs.
class RunBuilder {
 public:
  // The part of a thread's memory that it may take.
  static size_t share_of(size_t memory);

  RunBuilder(const Measures& measures, size_t memory, SortedRuns& runs, bool has_bare_keys);

  void add(std::string_view key, const char* state, Workspace& space) {
    const size_t size = pile_.add(
        [&](Buffer& out) {
          has_bare_keys_ ? encode_bare(key, out)
                         : out.set_end(copy_padded(out.room(key.size()), key.data(), key.size()));
        },
        [&](Buffer& out) { measures_.save(state, out, space); });
    space.arena.clear();
    if (size > longest_record_) refuse_record(size);
    if (pile_.weight() >= pile_weight_) flush();
  }
  size_t waiting() const { return pile_.count(); }
  void flush();
  // Whether most records of the latest run were repeats. It says so once.
  bool take_sign_of_repeats() { return std::exchange(saw_repeats_, false); }

 private:
  [[noreturn]] static void refuse_record(size_t size);

  const Measures& measures_;
  SortedRuns& runs_;
  bool has_bare_keys_;
  size_t longest_record_;
  size_t heaviest_pile_;
  size_t pile_weight_;
  RecordPile pile_;
  Accumulator combiner_;
  PageWriter pages_;
  bool saw_repeats_ = false;
};

}  // namespace fanfold
