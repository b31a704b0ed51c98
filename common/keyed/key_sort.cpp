#include "keyed/key_sort.h"

#include <array>
#include <bit>
#include <vector>

// A radix sort from the first byte on. Text uses few of a byte's values, so a digit is made of several bytes,
// each counted only over the range that occurs.
namespace fanfold::sort_detail {
namespace {

constexpr size_t few_items = 24;
constexpr size_t most_buckets = 2048;
constexpr uint64_t size_byte = 0xFF;

// The least and the greatest value of each byte.
struct Spread {
  explicit Spread(std::span<const SortItem> items) {
    using Bytes = uint8_t __attribute__((vector_size(16)));
    auto low = load<Bytes>(items.data());
    Bytes high = low;
    for (const SortItem& item : items) {
      const auto bytes = load<Bytes>(&item);
      low = bytes < low ? bytes : low;
      high = bytes > high ? bytes : high;
    }
    least = load<uint64_t>(&low);
    greatest = load<uint64_t>(&high);
  }

  uint64_t least;
  uint64_t greatest;
};

class Digit {
 public:
  Digit(const Spread& spread, size_t limit) {
    size_t used = 0;
    for (int shift = 56; shift >= 0 && used < terms_.size() && 2 * buckets_ <= limit; shift -= 8) {
      const uint32_t least = spread.least >> shift & 0xFF, greatest = spread.greatest >> shift & 0xFF;
      if (least == greatest) continue;
      int dropped = 0;
      const auto range = [&] { return (greatest >> dropped) - (least >> dropped) + 1; };
      while (buckets_ * range() > limit) ++dropped;
      for (Term& earlier : terms_) earlier.weight *= range();
      terms_[used++] = {shift + dropped, 0xFFU >> dropped, 1};
      base_ = base_ * range() + (least >> dropped);
      buckets_ *= range();
      if (dropped > 0) break;
    }
  }

  size_t buckets() const { return buckets_; }
  uint32_t of(uint64_t word) const {
    uint32_t digit = -base_;
#pragma GCC unroll 4
    for (const Term& term : terms_) digit += (word >> term.shift & term.mask) * term.weight;
    return digit;
  }

 private:
  struct Term {
    int shift;
    uint32_t mask;
    uint32_t weight;
  };

  std::array<Term, 4> terms_{};
  uint32_t base_ = 0;
  size_t buckets_ = 1;
};

class Sorter {
 public:
  Sorter(SortItem* spare, const LoadWords& load_words) : spare_(spare), load_words_(load_words) {}

  void sort(std::span<SortItem> items, size_t depth) {
    for (add_task(items, depth); !tasks_.empty();) {
      const Task task = tasks_.back();
      tasks_.pop_back();
      work_on(task);
    }
  }

 private:
  // Items whose keys are alike up to `depth`.
  struct Task {
    std::span<SortItem> items;
    size_t depth;
    bool has_new_words;
  };

  // The words are loaded at once, so that the waits for those of neighbouring ties overlap.
  void add_task(std::span<SortItem> items, size_t depth) {
    load_words_(items, depth);
    tasks_.push_back({items, depth, true});
  }

  void work_on(const Task& task) {
    if (task.items.size() <= few_items) return finish(task.items, task.depth);
    const Spread spread(task.items);
    if (spread.least == spread.greatest) return settle_tie(task.items, task.depth);
    const size_t alike =
        std::min<size_t>(std::countl_zero(spread.least ^ spread.greatest) / 8, spread.least & size_byte);
    if (task.has_new_words && alike > 1 && (spread.greatest & size_byte) > word_bytes) {
      add_task(task.items, task.depth + alike);
    } else {
      distribute(task, Digit(spread, std::min(2 * task.items.size(), most_buckets)));
    }
  }

  void distribute(const Task& task, const Digit digit) {
    const std::span<SortItem> items = task.items;
    uint32_t places[most_buckets];
    std::fill_n(places, digit.buckets(), 0);
    for (SortItem& item : items) ++places[item.note = digit.of(item.word)];
    uint32_t start = 0;
    for (uint32_t& place : std::span(places, digit.buckets())) start += std::exchange(place, start);
    SortItem* const spare = spare_;
    for (const SortItem item : items) spare[places[item.note]++] = item;
    std::copy_n(spare, items.size(), items.data());

    // Neighbouring small buckets are finished in one go.
    uint32_t finished = 0;
    start = 0;
    for (const uint32_t end : std::span(places, digit.buckets())) {
      if (end - start > few_items) {
        finish(items.subspan(finished, start - finished), task.depth);
        tasks_.push_back({items.subspan(start, end - start), task.depth, false});
        finished = end;
      }
      start = end;
    }
    finish(items.subspan(finished), task.depth);
  }

  // For items that are few, or near their places.
  void finish(std::span<SortItem> items, size_t depth) {
    bool may_go_on = false;
    for (size_t next = 0; next < items.size(); ++next) {
      const SortItem item = items[next];
      may_go_on |= (item.word & size_byte) > word_bytes;
      size_t place = next;
      for (; place > 0 && items[place - 1].word > item.word; --place) items[place] = items[place - 1];
      items[place] = item;
    }
    if (!may_go_on) {
      uint64_t previous = size_byte;
      for (SortItem& item : items) item.note = item.word == std::exchange(previous, item.word);
      return;
    }
    for (size_t start = 0, end = 0; start < items.size(); start = end) {
      for (++end; end < items.size() && items[end].word == items[start].word;) ++end;
      items[start].note = 0;
      if (end - start > 1) settle_tie(items.subspan(start, end - start), depth);
    }
  }

  void settle_tie(std::span<SortItem> items, size_t depth) {
    if ((items[0].word & size_byte) > word_bytes) return add_task(items, depth + word_bytes);
    for (SortItem& item : items) item.note = 1;
    items[0].note = 0;
  }

  SortItem* spare_;
  const LoadWords& load_words_;
  std::vector<Task> tasks_;
};

}  // namespace

void sort(std::span<SortItem> items, SortItem* spare, const LoadWords& load_words, size_t depth) {
  Sorter(spare, load_words).sort(items, depth);
}

}  // namespace fanfold::sort_detail
