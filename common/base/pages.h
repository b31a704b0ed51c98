#pragma once

#include <cstddef>
#include <utility>

#include "base/buffer.h"

namespace fanfold {

// Zeroed memory straight from the kernel, for large arrays that are read at random. It changes size without
// a copy, takes huge pages where it can, and is given back at once. `padding` bytes follow its size().
class Pages {
 public:
  Pages() = default;
  Pages(Pages&& other) noexcept { swap(other); }
  Pages& operator=(Pages&& other) noexcept {
    Pages(std::move(other)).swap(*this);
    return *this;
  }
  ~Pages();

  char* data() const { return data_; }
  template <class T>
  T* as() const {
    return reinterpret_cast<T*>(data_);
  }
  size_t size() const { return size_; }

  // The memory that so many bytes take.
  static size_t footprint(size_t size);
  // To at least `size`. The contents may move.
  void resize(size_t size);
  // The size after reserve(), which grows in steps.
  size_t size_for(size_t needed) const {
    return needed <= size_ ? size_ : footprint(needed + size_ / 4) - padding;
  }
  void reserve(size_t needed) {
    if (needed > size_) resize(size_for(needed));
  }

 private:
  void swap(Pages& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
  }

  char* data_ = nullptr;
  size_t size_ = 0;
};

}  // namespace fanfold
