#pragma once

#include <cstddef>
#include <cstring>
#include <string_view>
#include <utility>
#include <vector>

namespace fanfold {

// This many bytes before and after the contents of a Buffer or an Arena may be read, and those after the
// room asked for may be written. Hot loops rely on it to move whole words and vectors.
inline constexpr size_t padding = 64;

template <class T>
T load(const void* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

template <class T>
char* store(char* to, const T& value) {
  std::memcpy(to, &value, sizeof value);
  return to + sizeof value;
}

// Copies between padded places, in moves of a fixed size. Returns the end of the copy.
inline char* copy_padded(char* to, const char* from, size_t size) {
  constexpr size_t move = 32;
  std::memcpy(to, from, move);
  for (size_t done = move; done < size; done += move) std::memcpy(to + done, from + done, move);
  return to + size;
}

// Growable, padded bytes that are never initialised.
class Buffer {
 public:
  Buffer() = default;
  Buffer(Buffer&& other) noexcept { swap(other); }
  Buffer& operator=(Buffer&& other) noexcept {
    Buffer(std::move(other)).swap(*this);
    return *this;
  }
  ~Buffer();

  char* data() { return data_; }
  const char* data() const { return data_; }
  size_t size() const { return size_; }
  size_t capacity() const { return capacity_; }
  bool empty() const { return size_ == 0; }
  std::string_view view() const { return {data_, size_}; }

  // The end, with room for `size` more bytes. Write there, then call set_end().
  char* room(size_t size) {
    if (size_ + size >= capacity_) grow(size_ + size);
    return data_ + size_;
  }
  void set_end(const char* end) { size_ = end - data_; }
  void resize(size_t size) {
    if (size >= capacity_) grow(size);
    size_ = size;
  }
  void append(std::string_view bytes) {
    if (!bytes.empty()) std::memcpy(room(bytes.size()), bytes.data(), bytes.size());
    size_ += bytes.size();
  }
  void push_back(char byte) {
    *room(1) = byte;
    ++size_;
  }
  void erase_front(size_t size);
  void clear() { size_ = 0; }
  void swap(Buffer& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
  }

 private:
  void grow(size_t size);

  char* data_ = nullptr;
  size_t size_ = 0;
  size_t capacity_ = 0;
};

// Padded, unaligned bytes that stay in place until clear().
class Arena {
 public:
  char* allocate(size_t size) {
    if (size >= static_cast<size_t>(limit_ - next_)) add_chunk(size);
    return std::exchange(next_, next_ + size);
  }
  // Gives back the end of the latest allocation.
  void shrink_to(char* end) { next_ = end; }
  std::string_view copy(std::string_view bytes) {
    char* place = allocate(bytes.size());
    return {place, bytes.copy(place, bytes.size())};
  }
  void clear() {
    if (chunks_.size() > 1) join_chunks();
    if (!chunks_.empty()) next_ = chunks_[0].data();
  }

 private:
  void join_chunks();
  void add_chunk(size_t size);

  std::vector<Buffer> chunks_;
  char* next_ = nullptr;
  char* limit_ = nullptr;
};

}  // namespace fanfold
