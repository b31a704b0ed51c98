#pragma once

#include <cstdint>
#include <functional>

#include "base/buffer.h"
#include "io/output.h"
#include "job/derivation.h"
#include "job/table.h"
#include "table/rows.h"

namespace fanfold {

// What a step made of one block, or of a piece of one.
struct Parcel {
  Buffer text;
  Buffer side;        // for a tool with a second output
  uint64_t rows = 0;  // in `text`
  uint64_t side_rows = 0;

  void clear() {
    text.clear();
    side.clear();
    rows = side_rows = 0;
  }
};

// A tool's work on rows. Each thread has its own, and they see the batches in no fixed order. A step that
// finds bad rows tells `rows`, and leaves them out before it does what cannot be undone.
using Step = std::function<void(Rows& rows, Selection selection, Parcel& parcel)>;

struct Job {
  Demand demand;
  // Called on the thread that will use the step. Threads are numbered from 0.
  std::function<Step(unsigned thread)> make_step;
  // Gets the parcels one at a time, in input order.
  std::function<void(Parcel&)> deliver = [](Parcel&) {};
  // Called in that order too, when the input pauses or fails.
  std::function<void()> flush = [] {};
  // Memory in which the results of compressed files may wait for their turn.
  size_t waiting_room = 0;
  // Whether a file that ends in a row of totals gets a notice.
  bool notices_totals = false;
  const Derivation* derivation = nullptr;
  Output* rejects = nullptr;
  // What a step holds at most, where that may be a reason to use fewer threads.
  size_t memory_for_each_thread = 0;
};

// Reads all of the table through the job. The error that it throws is the first in the input.
void run_job(Table& table, Job job);

}  // namespace fanfold
