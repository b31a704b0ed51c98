#include "base/pages.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <new>

namespace fanfold {
namespace {

constexpr size_t huge_page = 2 << 20;

size_t round_up(size_t size, size_t unit) { return (size + unit - 1) / unit * unit; }

char* map_aligned(size_t size) {
  const size_t slack = size < huge_page ? 0 : huge_page;
  void* mapped = mmap(nullptr, size + slack, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) throw std::bad_alloc();
  char* start = static_cast<char*>(mapped);
  if (slack == 0) return start;
  const size_t before = -reinterpret_cast<uintptr_t>(start) % huge_page;
  if (before > 0) munmap(start, before);
  munmap(start + before + size, slack - before);
  return start + before;
}

}  // namespace

Pages::~Pages() {
  if (data_ != nullptr) munmap(data_, size_ + padding);
}

size_t Pages::footprint(size_t size) {
  // A part of a huge page would be filled with small ones, which stay small when the rest is added.
  return round_up(size + padding, size < 4 * huge_page ? getpagesize() : huge_page);
}

void Pages::resize(size_t size) {
  const size_t mapped = footprint(size);
  if (mapped == size_ + padding) return;
  if (mapped < size_ + padding) {
    munmap(data_ + mapped, size_ + padding - mapped);
  } else {
    char* place = map_aligned(mapped);
    if (data_ != nullptr &&
        mremap(data_, size_ + padding, mapped, MREMAP_MAYMOVE | MREMAP_FIXED, place) == MAP_FAILED) {
      throw std::bad_alloc();
    }
    data_ = place;
    if (mapped >= huge_page) madvise(data_, mapped, MADV_HUGEPAGE);
  }
  size_ = mapped - padding;
}

}  // namespace fanfold
