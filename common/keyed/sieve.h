#pragma once

#include <atomic>
#include <shared_mutex>
#include <vector>

#include "job/projection.h"
#include "job/table_output.h"
#include "keyed/budget.h"
#include "keyed/key_set.h"

namespace fanfold {

// Sends each row one way or the other, in input order, by whether its key is known.
class Sieve {
 public:
  // Either may be null.
  struct Outputs {
    TableOutput* unknown = nullptr;
    TableOutput* known = nullptr;
  };

  // A sieve that `learns` knows the keys of the rows before.
  Sieve(bool learns, Folding folding, Spelling spelling, const Budget& budget, std::string tmpdir);

  // Makes the keys of a table known.
  void read_keys(Table& table, const std::vector<size_t>& columns);
  // The projection and the outputs last until finish().
  Job job(const Projection& projection, const std::vector<size_t>& columns, Outputs outputs);
  // Writes the rows that had to wait.
  void finish();

 private:
  class Stepper;

  void ask_about(const Parcel& parcel);
  void deliver_unsorted(const Parcel& parcel);
  size_t write_sorted(const char* rows);

  Folding folding_;
  Spelling spelling_;
  unsigned threads_;
  SpoolSpace space_;
  KeySet keys_;
  // Where most rows repeat a key and are not wanted, all threads peek at the set, and drop them early.
  std::shared_mutex keys_mutex_;
  std::atomic<bool> keys_are_wanted_ = false;  // for adding some, which goes first
  std::atomic<bool> peeking_pays_ = false;
  Outputs outputs_;
  Spool waiting_;
  std::vector<uint8_t> known_;
  Buffer sizes_;
  Buffer sorted_;
};

}  // namespace fanfold
