#include "job/block_chain.h"

#include <chrono>
#include <exception>

namespace fanfold {

BlockChain::Turn::Turn(BlockChain& chain, uint32_t block) : chain_(chain) {
  // The block before is rarely more than microseconds behind, and waking from sleep takes longer.
  using Clock = std::chrono::steady_clock;
  std::atomic<uint32_t>& next = chain.next_block_;
  if (next.load(std::memory_order_acquire) == block) return;
  const Clock::time_point patience = Clock::now() + std::chrono::microseconds(40);
  for (uint32_t seen = 0; (seen = next.load(std::memory_order_acquire)) != block;) {
    if (Clock::now() > patience) next.wait(seen);
  }
}

BlockChain::Turn::~Turn() {
  if (std::uncaught_exceptions() > 0) chain_.handover.stopped = true;
  ++chain_.next_block_;
  chain_.next_block_.notify_all();
}

}  // namespace fanfold
