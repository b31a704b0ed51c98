#include "io/spool.h"

#include <algorithm>

namespace fanfold {

bool SpoolSpace::take_memory(size_t size) {
  size_t left = memory_left_;
  while (left >= size && !memory_left_.compare_exchange_weak(left, left - size)) {
  }
  return left >= size;
}

SpillFile& SpoolSpace::file() {
  const std::lock_guard lock(opening_);
  return file_ ? *file_ : file_.emplace(tmpdir_);
}

void Spool::add_extent(size_t wanted) {
  constexpr size_t least = 60 << 10;
  constexpr size_t most_on_trust = 32 << 20;
  Extent extent;
  extent.capacity = Pages::footprint(
      std::max({wanted, size_ / 2, std::min(std::exchange(likely_size_, 0), most_on_trust), least}));
  if (space_->take_memory(extent.capacity)) {
    extent.capacity -= padding;
    extent.memory.resize(extent.capacity);
  } else {
    extent.offset = space_->file().reserve(extent.capacity);
  }
  extents_.push_back(std::move(extent));
}

void Spool::write(std::string_view bytes) {
  while (!bytes.empty()) {
    if (extents_.empty() || extents_.back().size == extents_.back().capacity) add_extent(bytes.size());
    Extent& extent = extents_.back();
    const std::string_view part = bytes.substr(0, extent.capacity - extent.size);
    if (extent.memory.data() != nullptr) {
      part.copy(extent.memory.data() + extent.size, part.size());
    } else {
      space_->file().write_at(part, extent.offset + extent.size);
    }
    extent.size += part.size();
    size_ += part.size();
    bytes.remove_prefix(part.size());
  }
}

void Spool::read(size_t size, Buffer& out) {
  for (size = std::min<uint64_t>(size, size_); size > 0;) {
    Extent& extent = extents_[reading_];
    const bool in_memory = extent.memory.data() != nullptr;
    const size_t part = std::min(size, extent.size - read_of_extent_);
    char* to = out.room(size);
    if (in_memory) {
      std::memcpy(to, extent.memory.data() + read_of_extent_, part);
    } else {
      space_->file().read_at(to, part, extent.offset + read_of_extent_);
    }
    out.set_end(to + part);
    size -= part;
    size_ -= part;
    read_of_extent_ += part;
    if (read_of_extent_ < extent.size) return;

    if (in_memory) {
      extent.memory = {};
      space_->memory_left_ += extent.capacity + padding;
    } else {
      space_->file().release(extent.offset, extent.capacity);
    }
    ++reading_;
    read_of_extent_ = 0;
  }
}

void Spool::write_piece(std::string_view bytes) {
  char size[sizeof(uint64_t)];
  write({size, store(size, uint64_t{bytes.size()})});
  write(bytes);
}

bool Spool::read_piece(Buffer& out) {
  out.clear();
  if (size_ == 0) return false;
  read(sizeof(uint64_t), out);
  const auto size = load<uint64_t>(out.data());
  out.clear();
  read(size, out);
  return true;
}

}  // namespace fanfold
