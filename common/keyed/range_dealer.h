#pragma once

#include <vector>

#include "keyed/record_pile.h"

namespace fanfold {

// Cuts runs into ranges of keys, lowest first, each small enough to be sorted in the cache. It looks at a few
// keys of each run for a range, and copies the rest unseen. For one thread at a time.
class RangeDealer {
 public:
  // A range takes about `share` of weight from each run, or one page if that is more.
  RangeDealer(std::vector<Run> runs, size_t share);

  // Adds the next range to an empty pile, unless none is left. Returns whether it is in order as it is.
  bool deal(RecordPile& pile);

 private:
  // A run, and a window of whole pages at its front.
  class Cursor {
   public:
    explicit Cursor(Run run) : run_(std::move(run)) {}

    void widen(size_t weight);
    bool goes_on() const { return end_ < buffer_.size() || run_.pages.size() > 0; }
    bool is_done() const { return begin_ == end_ && !goes_on(); }
    std::string_view last_key() const { return last_key_of(last_page_); }
    // Moves out the window's records, up to and with `bound` if there is one. Returns their weight.
    size_t take(const std::string_view* bound, RecordPile& pile);

   private:
    PageHeader header_at(size_t offset) const { return load<PageHeader>(buffer_.data() + offset); }
    std::string_view last_key_of(size_t page) const;
    void need(size_t size, size_t ahead);

    Run run_;
    Buffer buffer_;
    size_t begin_ = 0;
    size_t last_page_ = 0;
    size_t end_ = 0;
    size_t weight_ = 0;
  };

  std::vector<Cursor> cursors_;
  size_t share_;
};

}  // namespace fanfold
