#include "base/buffer.h"

#include <algorithm>
#include <cstdlib>
#include <new>

namespace fanfold {

Buffer::~Buffer() {
  if (data_ != nullptr) std::free(data_ - padding);
}

void Buffer::grow(size_t size) {
  const size_t capacity = std::max(size + 1, capacity_ + capacity_ / 2);
  void* memory = std::realloc(data_ == nullptr ? nullptr : data_ - padding, capacity + 2 * padding);
  if (memory == nullptr) throw std::bad_alloc();
  data_ = static_cast<char*>(memory) + padding;
  capacity_ = capacity;
}

void Buffer::erase_front(size_t size) {
  if (size == 0) return;
  size_ -= size;
  std::memmove(data_, data_ + size, size_);
}

void Arena::add_chunk(size_t size) {
  constexpr size_t usual_size = 63 << 10;
  Buffer& chunk = chunks_.emplace_back();
  next_ = chunk.room(std::max(size, usual_size));
  limit_ = next_ + chunk.capacity();
}

// The next use is likely to need as much, and fresh pages are slow.
void Arena::join_chunks() {
  constexpr size_t most_kept = 1 << 20;
  size_t size = 0;
  for (const Buffer& chunk : chunks_) size += chunk.capacity();
  chunks_.clear();
  add_chunk(size <= most_kept ? size : 0);
}

}  // namespace fanfold
