#include "job/file_reader.h"

#include "base/counters.h"
#include "table/row_start.h"

namespace fanfold {

void FileReader::open(const FileHead::BeforeReading& before_reading) {
  if (file_) return;
  file_.emplace(path_, Decoding{input_.encoding, resources_.decoder_memory()}, cancelled_);
  FileHead head(*file_, resources_.row_limit(), before_reading);
  preamble_ = read_preamble(head, input_.reading);
  start_ = data_start_ = head.offset();
  lines_before_ = head.lines();
  after_cr_ = data_follows_cr_ = head.after_cr();
  at_end_ = head.is_all();
  head_ = head.take();
  // A cut is guessed from the bytes just before it, which should hold a few rows.
  window_ =
      std::min(std::max<size_t>(4 << 10, 4 * preamble_.first_row_size), (resources_.block_size + 1) / 2);
}

Preamble FileReader::take_preamble() {
  Preamble taken = std::move(preamble_);
  preamble_ = Preamble();
  preamble_.empty = taken.empty;
  preamble_.dialect = taken.dialect;
  return taken;
}

void FileReader::restrict_to(const FileShare& share) {
  // Which rows are the first of a file is known only to a run that reads it from its start.
  const bool stays_whole = !file_->seekable() || input_.rows;
  const bool is_whole = stays_whole || (share.from == 0 && share.to == UINT64_MAX);
  if (preamble_.empty || (stays_whole ? share.from > 0 : share.to <= data_start_)) {
    head_.clear();
    at_end_ = true;
    return;
  }
  if (!file_->seekable()) return;
  if (share.from == 0) counters.bytes_read += data_start_;
  if (is_whole && at_end_ && head_.size() <= resources_.block_size) {
    counters.bytes_read += head_.size();
    return;
  }
  head_ = {};
  end_ = is_whole ? file_->size() : std::min(share.to, file_->size());
  if (share.from > data_start_) start_ = find_row_start(*file_, preamble_.dialect, data_start_, share.from);
  if (start_ > data_start_) {
    char before = 0;
    file_->read_at(&before, 1, start_ - 1);
    after_cr_ = before == '\r';
  }
  block_count_ = std::max<size_t>(1, (end_ - start_ + resources_.block_size - 1) / resources_.block_size);
}

uint64_t FileReader::lines_before() {
  std::call_once(lines_counted_, [&] {
    Buffer chunk;
    bool after_cr = data_follows_cr_;
    for (uint64_t offset = data_start_; offset < start_; offset += chunk.size()) {
      chunk.resize(std::min<uint64_t>(resources_.block_size, start_ - offset));
      file_->read_at(chunk.data(), chunk.size(), offset);
      lines_before_ += count_line_ends(chunk.view(), after_cr);
      after_cr = chunk.view().ends_with('\r');
    }
  });
  return lines_before_;
}

FileReader::BlockEnd FileReader::read(size_t number, Block& block, Marks& scratch) {
  return block_count_ ? read_at_offset(number, block, scratch) : read_next(number, block, scratch);
}

size_t FileReader::guess_cut(std::string_view text, Marks& scratch) const {
  const size_t start = text.size() - std::min(window_, text.size());
  return start + guess_rows_size(text.substr(start), preamble_.dialect, scratch);
}

// Neighbours both read the window before their common edge, and so guess the same cut without a word.
FileReader::BlockEnd FileReader::read_at_offset(size_t number, Block& block, Marks& scratch) {
  const uint64_t from = start_ + number * resources_.block_size;
  const size_t size = std::min<uint64_t>(resources_.block_size, end_ - from);
  const size_t overlap = number == 0 ? 0 : window_;
  const bool is_last = number + 1 == block_count_;
  // On AMD's Zen, a read is five times slower if it lands just a few bytes further into a page than it
  // starts.
  constexpr size_t cache_line = 64;
  block.bytes.resize(cache_line + overlap + size);
  const size_t lead = (from - overlap - reinterpret_cast<uintptr_t>(block.bytes.data())) % cache_line;
  file_->read_at(block.bytes.data() + lead, overlap + size, from - overlap);
  if (is_last) file_->check_unchanged();
  counters.bytes_read += size;

  const std::string_view text = block.bytes.view().substr(lead, overlap + size);
  const size_t first_cut = guess_cut(text.substr(0, overlap), scratch);
  block.begin = lead + first_cut;
  block.size = (is_last ? text.size() : guess_cut(text, scratch)) - first_cut;
  return {is_last, is_last && end_ == file_->size()};
}

// The search for a title may have read many rows, and only a block's first is checked against the limit.
void FileReader::take_from_head(Buffer& bytes) {
  const std::string_view taken = head_.view().substr(head_taken_, resources_.block_size);
  bytes.append(taken);
  head_taken_ += taken.size();
  if (head_taken_ < head_.size()) return;
  head_ = {};
  head_taken_ = 0;
}

FileReader::BlockEnd FileReader::read_next(size_t number, Block& block, Marks& scratch) {
  if (failure_) std::rethrow_exception(failure_);
  Buffer& bytes = block.bytes;
  bytes.clear();
  // Even an empty block is scanned, and so needs its padding.
  bytes.room(after_cut_.size());
  bytes.append(after_cut_.view());
  after_cut_.clear();
  const size_t full = bytes.size() + resources_.block_size;
  bool waits = false;
  if (number == 0 || !head_.empty()) {
    take_from_head(bytes);
    // Rows that came with the header go out before anything is waited for.
    waits = head_.empty() && !at_end_ && file_->would_wait();
  }
  try {
    while (!at_end_ && !waits && bytes.size() < full) {
      const size_t size = file_->read(bytes.room(full - bytes.size()), full - bytes.size());
      bytes.resize(bytes.size() + size);
      at_end_ = size == 0;
      waits = !at_end_ && file_->would_wait();
    }
  } catch (const Error&) {
    // The rows before it may hold an earlier fault, or be all that --rows wants.
    failure_ = std::current_exception();
  }
  const bool is_last = at_end_ && head_.empty();
  block.begin = 0;
  block.size = is_last || failure_ ? bytes.size() : guess_cut(bytes.view(), scratch);
  after_cut_.append(bytes.view().substr(block.size));
  return {is_last, is_last, waits};
}

}  // namespace fanfold
