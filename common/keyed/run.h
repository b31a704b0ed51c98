#pragma once

#include <cstdint>
#include <string_view>

#include "base/varint.h"
#include "io/spool.h"
#include "keyed/key_sort.h"

namespace fanfold {

// Written as the two sizes, in varints, and then the two parts. Its views are padded.
struct Record {
  std::string_view key;
  std::string_view payload;

  static Record at(const char* place) {
    const size_t key_size = take_varint(place);
    const size_t payload_size = take_varint(place);
    return {{place, key_size}, {place + key_size, payload_size}};
  }
  const char* end() const { return payload.data() + payload.size(); }
  void append_to(Buffer& out) const {
    char* place = out.room(2 * longest_varint + key.size() + payload.size());
    place = store_varint(store_varint(place, key.size()), payload.size());
    place = copy_padded(place, key.data(), key.size());
    out.set_end(payload.empty() ? place : copy_padded(place, payload.data(), payload.size()));
  }
};

// The memory that it takes to sort so many records.
constexpr size_t weight_of(size_t size, size_t count) { return size + 2 * sizeof(SortItem) * count; }

// Comes before a few records, so that a merge can step over them.
struct PageHeader {
  uint32_t size = 0;
  uint32_t count = 0;
  uint32_t last = 0;  // the offset of the last record

  size_t weight() const { return weight_of(size, count); }
};

// Records in pages, with keys that strictly ascend.
struct Run {
  Spool pages;
  uint64_t weight = 0;
  size_t heaviest_page = 0;
};

// Gathers the records of a run.
class PageWriter {
 public:
  void add(Record record) {
    if (page_.count == 0) {
      pages_.resize(pages_.size() + sizeof page_);
      start_ = pages_.size();
    }
    page_.last = page_.size;
    record.append_to(pages_);
    page_.size = pages_.size() - start_;
    ++page_.count;
    if (page_.weight() >= page_weight) end_page();
  }
  bool is_full() const { return pages_.size() >= 120 << 10; }
  void move_to(Run& run) {
    if (page_.count > 0) end_page();
    run.pages.write(pages_.view());
    run.weight += std::exchange(weight_, 0);
    run.heaviest_page = std::max(run.heaviest_page, std::exchange(heaviest_, 0));
    pages_.clear();
  }

 private:
  static constexpr size_t page_weight = 4 << 10;

  void end_page() {
    store(pages_.data() + start_ - sizeof page_, page_);
    weight_ += page_.weight();
    heaviest_ = std::max(heaviest_, page_.weight());
    page_ = {};
  }

  Buffer pages_;
  PageHeader page_;
  size_t start_ = 0;
  size_t weight_ = 0;
  size_t heaviest_ = 0;
};

}  // namespace fanfold
