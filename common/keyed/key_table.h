#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "base/pages.h"
#include "keyed/key_codec.h"

namespace fanfold {

// The bits of a key's hash that tables and partitions use. Tests clear some, to make keys collide.
inline uint64_t hash_bits_in_use = UINT64_MAX;

// Sets hashes[i] for keys[i], as a table would.
void hash_keys(Keys keys, uint64_t* hashes);

// Numbers keys from 0 as they come, and keeps a state of fixed size, at first all zeros, with each. It works
// on a batch at a time, so that the waits for memory overlap. It grows without limit: see memory_with().
class KeyTable {
 public:
  static constexpr uint32_t absent = UINT32_MAX;

  // `state_size` is a multiple of 8.
  explicit KeyTable(size_t state_size = 0) : stride_(sizeof(Head) + state_size) {}

  size_t size() const { return size_; }
  // These set ids[i] to the number of keys[i].
  void insert(Keys keys, uint32_t* ids);
  // Threads may call this one at once.
  void find(Keys keys, uint32_t* ids) const;

  // Padded. Keys and states move when keys are added.
  std::string_view key(uint32_t id) const {
    const Head& head = head_of(id);
    if (head.high < long_mark) return {reinterpret_cast<const char*>(&head), (head.high >> 56) - 1};
    const char* place = long_keys_.data() + (head.high - long_mark);
    return {place + sizeof(uint32_t), load<uint32_t>(place)};
  }
  char* state(uint32_t id) const { return entries_.data() + id * stride_ + sizeof(Head); }
  void find_states(std::span<const uint32_t> ids, char** states) const {
    char* const first = state(0);
    const size_t stride = stride_;
#pragma GCC unroll 4
    for (const uint32_t id : ids) *states++ = first + id * stride;
  }

  // The most that it takes once these keys are in; more than any budget if they could not all be numbered.
  size_t memory_with(Keys keys) const;
  // Without the room that is not yet filled.
  size_t memory_used() const;
  // Makes room for so many keys in all, like those that it has.
  void reserve(size_t count);
  // Keeps the memory that was in use.
  void clear();

 private:
  // A short key with its size in the top byte, or else a hash, and the key's offset above long_mark.
  struct Head {
    uint64_t low;
    uint64_t high;
  };
  struct Bucket;
  struct Probes;
  friend void hash_keys(Keys keys, uint64_t* hashes);
  static constexpr uint64_t long_mark = uint64_t{0xFF} << 56;

  const Head& head_of(uint32_t id) const { return *reinterpret_cast<Head*>(entries_.data() + id * stride_); }
  size_t insert_among_few(Keys keys, uint32_t* ids);
  uint32_t search_or_add(std::string_view wanted, Head head, uint64_t hash);
  size_t guess(Keys keys, Probes& probes, uint32_t* ids, uint16_t* unsettled) const;
  uint32_t search(std::string_view wanted, Head head, uint64_t hash) const;
  uint32_t add_entry(std::string_view key, Head head);
  void link(uint32_t id, uint64_t hash);
  size_t buckets_for(size_t keys) const;
  void rebuild_buckets(size_t count);
  void reserve_entries(size_t count);

  size_t stride_;
  size_t size_ = 0;
  Pages entries_;
  Pages long_keys_;
  size_t long_keys_size_ = 0;
  Pages buckets_;
  size_t bucket_count_ = 0;
  // While there are so few keys that a byte numbers them: by hash, the one that came last.
  std::array<uint8_t, 4096> recent_{};
};

}  // namespace fanfold
