#include "keyed/key_table.h"

#include <algorithm>
#include <bit>

#include "base/hash.h"
#include "base/text.h"
#include "expr/text_key.h"

namespace fanfold {
namespace {

using expr::TextKey;

// Enough to hide the wait for memory, and few enough that what is fetched stays in the first cache.
constexpr size_t probes_at_once = 256;
constexpr size_t size_in_cache = 256 << 10;
constexpr size_t few_keys = UINT8_MAX + 1;

uint64_t hash_short(uint64_t low, uint64_t high) { return TextKey{low, high}.hash(); }

[[gnu::noinline]] uint64_t hash_long(std::string_view key) { return hash_bytes(key) & hash_bits_in_use; }

}  // namespace

// Half a cache line: a byte of each key's hash, which is never 0, and the keys' numbers. The next bucket
// takes what does not fit.
struct KeyTable::Bucket {
  static constexpr size_t capacity = 6;
  static constexpr size_t usual_load = 4;
  static constexpr uint64_t last_lane = uint64_t{0x80} << 8 * (capacity - 1);

  static uint64_t tag_of(uint64_t hash) { return std::max<uint64_t>(hash >> 56, 1); }
  static size_t first_lane(uint64_t lanes) { return std::countr_zero(lanes) / 8; }
  // The lowest is a true match, and no true one is missing.
  uint64_t lanes_with(uint64_t tag) const {
    const uint64_t difference = tags ^ tag * each_byte;
    return (difference - each_byte) & ~difference & 0x80 * each_byte & (2 * last_lane - 1);
  }
  bool is_full() const { return tags >> 8 * (capacity - 1) != 0; }

  uint64_t tags;
  uint32_t ids[capacity];
};

struct KeyTable::Probes {
  // Calls note(i, head, hash) for each key, and returns whether any is long.
  template <class Note>
  bool describe(Keys keys, Note note) {
    const uint64_t bits_in_use = hash_bits_in_use;
    bool has_long = false;
    for (size_t i = 0; i < keys.size(); ++i) {
      Head head{};
      uint64_t hash = 0;
      if (keys[i].size() <= TextKey::longest) [[likely]] {
        const TextKey text = TextKey::of(keys[i]);
        head = {text.low, text.high};
        hash = hash_short(text.low, text.high) & bits_in_use;
      } else {
        hash = hash_long(keys[i]);
        head = {hash, long_mark};
        has_long = true;
      }
      heads[i] = head;
      hashes[i] = hash;
      note(i, head, hash);
    }
    return has_long;
  }

  Head heads[probes_at_once];
  uint64_t hashes[probes_at_once];
};

namespace {

// Calls work(some, start) for the keys, a few at a time.
template <class Work>
void in_portions(Keys keys, Work work) {
  for (size_t start = 0; start < keys.size(); start += probes_at_once)
    work(keys.subspan(start, std::min(probes_at_once, keys.size() - start)), start);
}

}  // namespace

void hash_keys(Keys keys, uint64_t* hashes) {
  KeyTable::Probes probes;
  in_portions(keys, [&](Keys some, size_t) {
    probes.describe(some, [&](size_t, KeyTable::Head, uint64_t hash) { *hashes++ = hash; });
  });
}

// Tries each key's likeliest entry, without a branch on the outcome. Lists the keys for which that was wrong.
size_t KeyTable::guess(Keys keys, Probes& probes, uint32_t* ids, uint16_t* unsettled) const {
  const auto* const buckets = buckets_.as<const Bucket>();
  const size_t mask = bucket_count_ - 1;
  const char* const entries = entries_.data();
  const size_t stride = stride_;
  const auto entry = [&](uint32_t id) { return reinterpret_cast<const Head*>(entries + id * stride); };

  const auto likeliest = [&](uint64_t hash) {
    const Bucket& bucket = buckets[hash & mask];
    return bucket.ids[Bucket::first_lane(bucket.lanes_with(Bucket::tag_of(hash)) | Bucket::last_lane)];
  };
  size_t count = 0;
  const auto check = [&](size_t i, Head wanted) {
    const Head& head = *entry(ids[i]);
    unsettled[count] = i;
    count += ((head.low ^ wanted.low) | (head.high ^ wanted.high)) != 0;
  };

  if (size_ * stride < size_in_cache) {
    const bool has_long = probes.describe(keys, [&](size_t i, Head head, uint64_t hash) {
      ids[i] = likeliest(hash);
      check(i, head);
    });
    if (!has_long) return count;
  } else {
    const bool has_long = probes.describe(
        keys, [&](size_t, Head, uint64_t hash) { __builtin_prefetch(&buckets[hash & mask]); });
    for (size_t i = 0; i < keys.size(); ++i) {
      const uint32_t id = ids[i] = likeliest(probes.hashes[i]);
      __builtin_prefetch(entry(id));
      __builtin_prefetch(reinterpret_cast<const char*>(entry(id + 1)) - 1);
    }
    if (!has_long) {
      for (size_t i = 0; i < keys.size(); ++i) check(i, probes.heads[i]);
      return count;
    }
  }
  count = 0;
  for (size_t i = 0; i < keys.size(); ++i) {
    const uint64_t high = entry(ids[i])->high;
    if (high < long_mark) continue;
    const char* place = long_keys_.data() + (high - long_mark);
    __builtin_prefetch(place);
    __builtin_prefetch(place + keys[i].size());
  }
  for (size_t i = 0; i < keys.size(); ++i) {
    unsettled[count] = i;
    count += size_ == 0 || entry(ids[i])->low != probes.heads[i].low || key(ids[i]) != keys[i];
  }
  return count;
}

inline uint32_t KeyTable::search(std::string_view wanted, Head head, uint64_t hash) const {
  for (size_t at = hash;; ++at) {
    const Bucket& bucket = buckets_.as<const Bucket>()[at & (bucket_count_ - 1)];
    for (uint64_t lanes = bucket.lanes_with(Bucket::tag_of(hash)); lanes != 0; lanes &= lanes - 1) {
      const uint32_t id = bucket.ids[Bucket::first_lane(lanes)];
      const Head& other = head_of(id);
      if (other.low == head.low && (head.high < long_mark ? other.high == head.high : key(id) == wanted))
        return id;
    }
    if (!bucket.is_full()) return absent;
  }
}

inline uint32_t KeyTable::add_entry(std::string_view new_key, Head head) {
  if (head.high == long_mark) {
    head.high += long_keys_size_;
    long_keys_.reserve(long_keys_size_ + sizeof(uint32_t) + new_key.size());
    char* place = store(long_keys_.data() + long_keys_size_, static_cast<uint32_t>(new_key.size()));
    long_keys_size_ = copy_padded(place, new_key.data(), new_key.size()) - long_keys_.data();
  }
  store(entries_.data() + size_ * stride_, head);
  return size_++;
}

inline void KeyTable::link(uint32_t id, uint64_t hash) {
  for (size_t at = hash;; ++at) {
    Bucket& bucket = buckets_.as<Bucket>()[at & (bucket_count_ - 1)];
    if (bucket.is_full()) continue;
    const size_t lane = (std::bit_width(bucket.tags) + 7) / 8;
    bucket.tags |= Bucket::tag_of(hash) << 8 * lane;
    bucket.ids[lane] = id;
    return;
  }
}

size_t KeyTable::buckets_for(size_t keys) const {
  return keys <= bucket_count_ * Bucket::usual_load ? bucket_count_
                                                    : std::bit_ceil(keys / Bucket::usual_load + 1);
}

void KeyTable::rebuild_buckets(size_t count) {
  buckets_ = {};
  buckets_.resize(count * sizeof(Bucket));
  // A fresh page that is read before it is written faults twice, and interrupts the other threads.
  std::memset(buckets_.data(), 0, count * sizeof(Bucket));
  bucket_count_ = count;
  uint64_t hashes[probes_at_once];
  for (size_t start = 0; start < size_; start += probes_at_once) {
    const size_t size = std::min(probes_at_once, size_ - start);
    for (size_t i = 0; i < size; ++i) {
      const Head& head = head_of(start + i);
      hashes[i] = head.high < long_mark ? hash_short(head.low, head.high) & hash_bits_in_use : head.low;
      __builtin_prefetch(&buckets_.as<Bucket>()[hashes[i] & (count - 1)]);
    }
    for (size_t i = 0; i < size; ++i) link(start + i, hashes[i]);
  }
}

void KeyTable::reserve_entries(size_t count) {
  entries_.reserve(count * stride_);
  if (buckets_for(count) != bucket_count_) rebuild_buckets(buckets_for(count));
}

void KeyTable::reserve(size_t count) {
  if (size_ > 0) long_keys_.reserve(long_keys_size_ / size_ * count);
  reserve_entries(count);
}

inline uint32_t KeyTable::search_or_add(std::string_view wanted, Head head, uint64_t hash) {
  uint32_t id = search(wanted, head, hash);
  if (id == absent) link(id = add_entry(wanted, head), hash);
  return id;
}

// Returns how many it has done: it stops at a long key, or when the keys are no longer few.
size_t KeyTable::insert_among_few(Keys keys, uint32_t* ids) {
  const char* const entries = entries_.data();
  const size_t stride = stride_;
  for (size_t i = 0; i < keys.size(); ++i) {
    if (keys[i].size() > TextKey::longest) return i;
    const TextKey text = TextKey::of(keys[i]);
    uint8_t& recent = recent_[text.hash() % recent_.size()];
    const Head& head = *reinterpret_cast<const Head*>(entries + (ids[i] = recent) * stride);
    if (head.low == text.low && head.high == text.high) [[likely]]
      continue;
    ids[i] = search_or_add(keys[i], {text.low, text.high}, text.hash() & hash_bits_in_use);
    if (size_ > few_keys) return i + 1;
    recent = ids[i];
  }
  return keys.size();
}

void KeyTable::insert(Keys keys, uint32_t* ids) {
  reserve_entries(size_ + keys.size());
  const size_t done = size_ <= few_keys ? insert_among_few(keys, ids) : 0;
  ids += done;
  Probes probes;
  uint16_t unsettled[probes_at_once];
  in_portions(keys.subspan(done), [&](Keys some, size_t start) {
    for (const size_t i : std::span(unsettled, guess(some, probes, ids + start, unsettled)))
      ids[start + i] = search_or_add(some[i], probes.heads[i], probes.hashes[i]);
  });
}

void KeyTable::find(Keys keys, uint32_t* ids) const {
  if (size_ == 0) {
    std::fill_n(ids, keys.size(), absent);
    return;
  }
  Probes probes;
  uint16_t unsettled[probes_at_once];
  in_portions(keys, [&](Keys some, size_t start) {
    for (const size_t i : std::span(unsettled, guess(some, probes, ids + start, unsettled)))
      ids[start + i] = search(some[i], probes.heads[i], probes.hashes[i]);
  });
}

size_t KeyTable::memory_with(Keys keys) const {
  const size_t count = size_ + keys.size();
  if (count >= absent) return SIZE_MAX / 2;
  size_t bytes = 0;
#pragma GCC unroll 4
  for (const std::string_view new_key : keys) bytes += new_key.size();
  return entries_.size_for(count * stride_) + buckets_for(count) * sizeof(Bucket) +
         long_keys_.size_for(long_keys_size_ + bytes + keys.size() * sizeof(uint32_t));
}

size_t KeyTable::memory_used() const {
  return size_ * (stride_ + sizeof(Bucket) / Bucket::usual_load) + long_keys_size_;
}

void KeyTable::clear() {
  if (size_ == 0) return;
  if (size_ * stride_ < entries_.size() / 2) entries_.resize(size_ * stride_);
  if (long_keys_size_ < long_keys_.size() / 2) long_keys_.resize(long_keys_size_);
  // Without states only the first entry must be blank: a guess that finds nothing looks at it.
  std::memset(entries_.data(), 0, stride_ == sizeof(Head) ? stride_ : size_ * stride_);
  if (bucket_count_ > 0) std::memset(buckets_.data(), 0, bucket_count_ * sizeof(Bucket));
  recent_ = {};
  size_ = long_keys_size_ = 0;
}

}  // namespace fanfold
