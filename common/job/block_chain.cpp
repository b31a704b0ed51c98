#include "job/block_chain.h"

#include <exception>

#include "base/spin.h"

namespace fanfold {

BlockChain::Turn::Turn(BlockChain& chain, uint32_t block) : chain_(chain) {
  // The block before is rarely more than microseconds behind.
  std::atomic<uint32_t>& next = chain.next_block_;
  spin_until([&] { return next.load(std::memory_order_acquire) == block; }, std::chrono::microseconds(40));
  for (uint32_t seen = 0; (seen = next.load(std::memory_order_acquire)) != block;) next.wait(seen);
}

BlockChain::Turn::~Turn() {
  if (std::uncaught_exceptions() > 0) chain_.handover.stopped = true;
  ++chain_.next_block_;
  chain_.next_block_.notify_all();
}

}  // namespace fanfold
