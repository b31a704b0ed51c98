#include "keyed/key_set.h"

#include <bit>
#include <optional>

#include "base/threads.h"
#include "base/varint.h"

namespace fanfold {
namespace {

constexpr size_t piece_size = 16 << 10;
// Keys that are still together after so many levels have the same hash, and cannot be parted.
constexpr unsigned most_levels = 8;

inline void pack_key(std::string_view key, Buffer& out) {
  char* place = store_varint(out.room(longest_varint + key.size()), key.size());
  out.set_end(copy_padded(place, key.data(), key.size()));
}

template <class Work>
void for_each_batch(Spool& spool, Work work) {
  KeyUnpacker unpacker;
  for (Buffer piece; spool.read_piece(piece);) {
    for (std::string_view packed = piece.view(); !packed.empty();) work(unpacker.unpack(packed));
  }
}

}  // namespace

void pack_keys(Keys keys, Buffer& out) {
  for (const std::string_view key : keys) pack_key(key, out);
}

Keys KeyUnpacker::unpack(std::string_view& packed, size_t most) {
  const char* next = packed.data();
  const char* const end = next + packed.size();
  size_t count = 0;
  for (; count < most && next < end; ++count) {
    const size_t size = take_varint(next);
    keys_[count] = {std::exchange(next, next + size), size};
  }
  packed = {next, end};
  return {keys_, count};
}

void KeySet::Lane::flush() {
  if (!piece.empty()) spool.write_piece(piece.view());
  // Only a lane that is full is likely to be used again, and none may hold on to the room for a long key.
  if (piece.size() < piece_size || piece.size() > 2 * piece_size) piece = {};
  piece.clear();
}

void KeySet::Lane::put(std::span<const uint8_t> bytes) {
  piece.append({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  if (piece.size() >= piece_size) flush();
}

void KeySet::Lane::refill() {
  spool.read_piece(piece);
  taken = 0;
}

KeySet::KeySet(bool learns, size_t memory, SpoolSpace& space, unsigned level)
    : learns_(learns), memory_(memory), space_(space), level_(level), route_{Spool(space)} {}

// If there is none, the table's keys move to partitions.
bool KeySet::has_room_for(Keys keys) {
  if (!partitions_.empty()) return false;
  // Partitioning cannot make a single key smaller.
  if (table_.size() <= 1 || table_.memory_with(keys) <= memory_ / 4 * 3 || level_ == most_levels) return true;

  const size_t count = std::clamp<size_t>(memory_ / 4 / (piece_size * 3 / 2), 4, 256);
  while (partitions_.size() < count)
    partitions_.push_back({{Spool(space_)}, {Spool(space_)}, {Spool(space_)}});
  std::string_view known[Rows::max_size];
  for (size_t start = 0; start < table_.size(); start += Rows::max_size) {
    const size_t size = std::min(Rows::max_size, table_.size() - start);
    for (size_t i = 0; i < size; ++i) known[i] = table_.key(start + i);
    scatter({known, size}, &Partition::added);
  }
  table_ = KeyTable();
  return false;
}

void KeySet::scatter(Keys keys, Lane Partition::*lane) {
  uint64_t hashes[Rows::max_size];
  hash_keys(keys, hashes);
  uint8_t route[Rows::max_size];
  // The product's top bits depend on all the others, so a partition's keys still spread over its table.
  for (size_t i = 0; i < keys.size(); ++i)
    route[i] = (std::rotl(hashes[i], 8 * level_) * 0x9E3779B97F4A7C15 >> 32) * partitions_.size() >> 32;
  for (size_t i = 0; i < keys.size(); ++i) {
    Lane& chosen = partitions_[route[i]].*lane;
    pack_key(keys[i], chosen.piece);
    // The processor does not follow so many streams by itself.
    __builtin_prefetch(chosen.piece.data() + chosen.piece.size() + padding, 1);
    if (chosen.piece.size() >= piece_size) chosen.flush();
  }
  if (lane == &Partition::asked) route_.put({route, keys.size()});
}

void KeySet::add(Keys keys) {
  uint32_t ids[Rows::max_size];
  has_room_for(keys) ? table_.insert(keys, ids) : scatter(keys, &Partition::added);
}

void KeySet::peek(Keys keys, uint8_t* known) const {
  uint32_t ids[Rows::max_size];
  table_.find(keys, ids);
  for (size_t i = 0; i < keys.size(); ++i) known[i] = ids[i] != KeyTable::absent;
}

bool KeySet::ask(Keys keys, uint8_t* known) {
  if (is_final()) {
    peek(keys, known);
    return true;
  }
  if (has_room_for(keys)) {
    uint32_t ids[Rows::max_size];
    uint32_t next_new = table_.size();
    table_.insert(keys, ids);
    for (size_t i = 0; i < keys.size(); ++i) {
      known[i] = ids[i] != next_new;
      next_new += ids[i] == next_new;
    }
    return true;
  }
  if (!std::exchange(was_asked_, true)) {
    for (Partition& partition : partitions_) partition.added.flush();
  }
  scatter(keys, &Partition::asked);
  return false;
}

// This set is the partition's own, and is left empty for the next.
void KeySet::answer(Partition& partition) {
  Lane& answers = partition.answers;
  uint8_t known[Rows::max_size];
  for_each_batch(partition.added.spool, [&](Keys keys) { add(keys); });
  uint64_t put_off = 0;
  for_each_batch(partition.asked.spool, [&](Keys keys) {
    if (ask(keys, known)) return answers.put({known, keys.size()});
    put_off += keys.size();
  });
  work_out_answers(1);
  for (size_t count = 0; (count = std::min<uint64_t>(put_off, Rows::max_size)) > 0; put_off -= count) {
    take_answers(count, known);
    answers.put({known, count});
  }
  answers.flush();

  table_.clear();
  partitions_.clear();
  route_ = {Spool(space_)};
  was_asked_ = false;
}

void KeySet::work_out_answers(unsigned threads) {
  if (!was_asked_) return;
  route_.flush();
  for (Partition& partition : partitions_) partition.asked.flush();
  std::vector<std::optional<KeySet>> helpers(threads);
  for_each_on_threads(partitions_.size(), threads, [&](size_t index, unsigned thread) {
    if (partitions_[index].asked.spool.size() == 0) return;
    if (!helpers[thread]) helpers[thread].emplace(learns_, memory_ / 4 * 3 / threads, space_, level_ + 1);
    helpers[thread]->answer(partitions_[index]);
  });
}

void KeySet::take_answers(size_t count, uint8_t* known) {
  for (size_t i = 0; i < count; ++i) known[i] = partitions_[route_.take()].answers.take();
}

}  // namespace fanfold
