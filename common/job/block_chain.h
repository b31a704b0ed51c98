#pragma once

#include <atomic>
#include <cstdint>

#include "base/buffer.h"

namespace fanfold {

// What a block tells the next one of its file. A block's cuts are guesses, so it is scanned on the chance
// that they are right, and then waits for this before any step sees its rows: a sum cannot be undone.
struct Handover {
  Buffer unfinished_row;  // empty where the guess was right
  bool after_cr = false;
  uint64_t lines = 0;  // in the blocks so far
  uint64_t rows_allowed = 0;
  bool stopped = false;  // by --rows or by a fault
};

// Gives the blocks of a file the Handover in turn.
class BlockChain {
 public:
  class Turn {
   public:
    Turn(BlockChain& chain, uint32_t block);
    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;
    // A turn that ends in an exception stops the file.
    ~Turn();

    Handover* operator->() const { return &chain_.handover; }
    Handover& operator*() const { return chain_.handover; }

   private:
    BlockChain& chain_;
  };

  // Outside a turn, only for setting up before the first.
  Handover handover;

 private:
  std::atomic<uint32_t> next_block_ = 0;
};

}  // namespace fanfold
