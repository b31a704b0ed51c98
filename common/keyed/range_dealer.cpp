#include "keyed/range_dealer.h"

#include <optional>

namespace fanfold {

// Makes sure that `size` bytes follow the window.
void RangeDealer::Cursor::need(size_t size, size_t ahead) {
  if (end_ + size <= buffer_.size()) return;
  buffer_.erase_front(begin_);
  last_page_ -= begin_;
  end_ -= std::exchange(begin_, 0);
  run_.pages.read(std::max(end_ + size - buffer_.size(), ahead), buffer_);
}

void RangeDealer::Cursor::widen(size_t weight) {
  while (weight_ < weight && goes_on()) {
    need(sizeof(PageHeader), weight);
    const PageHeader page = header_at(end_);
    if (weight_ > 0 && page.weight() > weight) return;
    need(sizeof page + page.size, weight);
    last_page_ = std::exchange(end_, end_ + sizeof page + page.size);
    weight_ += page.weight();
  }
}

std::string_view RangeDealer::Cursor::last_key_of(size_t page) const {
  return Record::at(buffer_.data() + page + sizeof(PageHeader) + header_at(page).last).key;
}

size_t RangeDealer::Cursor::take(const std::string_view* bound, RecordPile& pile) {
  const size_t weight_before = weight_;
  for (bool is_whole = true; is_whole && begin_ < end_;) {
    const PageHeader page = header_at(begin_);
    const char* const records = buffer_.data() + begin_ + sizeof page;
    PageHeader taken = page;
    is_whole = bound == nullptr || last_key_of(begin_) <= *bound;
    if (!is_whole) {
      taken = {};
      for (Record record; (record = Record::at(records + taken.size)).key <= *bound; ++taken.count)
        taken.size = record.end() - records;
    }
    pile.add_written({records, taken.size}, taken.count);
    weight_ -= taken.weight();
    if (is_whole) {
      begin_ += sizeof page + page.size;
      continue;
    }
    // The rest of the page becomes a page.
    if (last_page_ == begin_) last_page_ += taken.size;
    begin_ += taken.size;
    store(buffer_.data() + begin_,
          PageHeader{page.size - taken.size, page.count - taken.count, page.last - taken.size});
  }
  return weight_before - weight_;
}

RangeDealer::RangeDealer(std::vector<Run> runs, size_t share) : share_(share) {
  for (Run& run : runs) cursors_.emplace_back(std::move(run));
}

bool RangeDealer::deal(RecordPile& pile) {
  bool is_in_order = true;
  // Runs that do not overlap give little in one round.
  for (size_t weight = 0; weight < share_ * cursors_.size() / 2;) {
    // Every key up to the lowest end of a window is in the windows.
    std::optional<std::string_view> bound;
    for (Cursor& cursor : cursors_) {
      cursor.widen(share_);
      if (cursor.goes_on() && (!bound || cursor.last_key() < *bound)) bound = cursor.last_key();
    }
    size_t givers = 0;
    for (Cursor& cursor : cursors_) {
      const size_t taken = cursor.take(bound ? &*bound : nullptr, pile);
      weight += taken;
      givers += taken > 0;
    }
    is_in_order &= givers <= 1;
    std::erase_if(cursors_, [](const Cursor& cursor) { return cursor.is_done(); });
  }
  return is_in_order;
}

}  // namespace fanfold
