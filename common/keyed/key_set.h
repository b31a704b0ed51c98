#pragma once

#include <cstdint>
#include <vector>

#include "io/spool.h"
#include "keyed/key_table.h"

namespace fanfold {

// Keys one after another, each behind its size.
void pack_keys(Keys keys, Buffer& out);

class KeyUnpacker {
 public:
  // Takes up to `most` keys, a batch at most, off the front of `packed`.
  Keys unpack(std::string_view& packed, size_t most = Rows::max_size);

 private:
  std::string_view keys_[Rows::max_size];
};

// Tells which keys of a stream are known, in order and within a budget. When the known keys outgrow it, they
// and all further questions are partitioned by hash. Each partition is then answered by a set of its own,
// and the answers are put back in order by following the route that the questions took.
class KeySet {
 public:
  // A set that `learns` knows a key once it was asked about it.
  KeySet(bool learns, size_t memory, SpoolSpace& space, unsigned level = 0);

  // All calls to add() come before the first question.
  void add(Keys keys);
  // Sets known[i] to 0 or 1, or else returns false and puts the answers off, as it then does for all to come.
  bool ask(Keys keys, uint8_t* known);
  // Of the keys in memory, so a key that it misses may be known all the same.
  void peek(Keys keys, uint8_t* known) const;
  // Whether peek() has all the answers.
  bool is_final() const { return !learns_ && partitions_.empty(); }

  // After the last question.
  void work_out_answers(unsigned threads);
  // The next of those that were put off.
  void take_answers(size_t count, uint8_t* known);

 private:
  // Bytes on their way to a spool, or back from it.
  struct Lane {
    Spool spool;
    Buffer piece{};
    size_t taken = 0;

    void put(std::span<const uint8_t> bytes);
    void flush();
    uint8_t take() {
      if (taken == piece.size()) refill();
      return piece.data()[taken++];
    }
    void refill();
  };
  struct Partition {
    Lane added;
    Lane asked;
    Lane answers;
  };

  bool has_room_for(Keys keys);
  void scatter(Keys keys, Lane Partition::*lane);
  void answer(Partition& partition);

  bool learns_;
  size_t memory_;
  SpoolSpace& space_;
  unsigned level_;
  KeyTable table_;
  std::vector<Partition> partitions_;
  Lane route_;
  bool was_asked_ = false;
};

}  // namespace fanfold
