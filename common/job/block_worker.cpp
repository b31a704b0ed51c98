#include "job/block_worker.h"

#include <fmt/core.h>
#include <malloc.h>

#include <algorithm>

#include "base/counters.h"
#include "table/cell_writer.h"

namespace fanfold {
namespace {

// A row's order is its file's number above its line's.
constexpr int line_bits = 40;

}  // namespace

BlockWorker::BlockWorker(Table& table, const Job& job, Schedule& schedule, FileLayouts& layouts,
                         unsigned thread)
    : table_(table),
      job_(job),
      schedule_(schedule),
      layouts_(layouts),
      thread_(thread),
      finder_(table.input().reading.rules) {}

std::optional<size_t> BlockWorker::work() {
  const std::optional<Schedule::Task> task = schedule_.take(block_);
  if (!task) return std::nullopt;
  task_ = *task;
  work_on_task();
  const size_t size = block_.size;
  if (block_.bytes.capacity() > 4 * table_.resources().block_size) release_buffers();
  schedule_.finish(task_);
  return size;
}

void BlockWorker::work_on_task() {
  std::exception_ptr read_failure;
  try {
    read_and_scan();
  } catch (...) {
    read_failure = std::current_exception();
    if (task_.reads_alone) schedule_.done_reading(task_, false);
  }
  try {
    Settled settled;
    {
      const BlockChain::Turn turn(task_.file->chain, task_.block);
      if (turn->stopped) return;
      if (read_failure) std::rethrow_exception(read_failure);
      settled = settle(*turn);
    }
    task_.outcome->wants_flush = task_.end->input_waits;
    if (table_.input().fixed) {
      run_fixed_width(settled);
    } else {
      run_rows(block_, marks_, settled.size, settled.lines_before);
    }
    if (settled.complaint)
      throw error_at(line_of(block_.text().substr(0, settled.size), settled.lines_before),
                     *settled.complaint);
  } catch (...) {
    task_.outcome->failure = std::current_exception();
  }
}

// Or else each thread would keep room for the longest row that it has seen.
void BlockWorker::release_buffers() {
  block_ = {};
  marks_ = {};
  converted_ = {};
  converted_marks_ = {};
  finder_ = RowFinder(table_.input().reading.rules);
  deriver_.reset();
}

void BlockWorker::open_file() {
  OpenFile& file = *task_.file;
  FileReader& reader = *file.reader;
  reader.open([&](size_t held) {
    if (held == 0 && reader.is_pipe()) schedule_.flush_before(task_);
    // A header's cells take many times its bytes.
    if (held >= table_.resources().long_row() / 16) schedule_.wait_until_due(task_);
  });
  reader.restrict_to(file.share);
  file.chain.handover.after_cr = reader.starts_after_cr();
  file.chain.handover.rows_allowed = table_.input().rows.value_or(0);
  if (reader.preamble().empty) return;
  file.layout = layouts_.of(file.share.file, reader);
  // Each thread's heap would keep the room that a wide header's names took.
  if (file.layout->width > 4096) malloc_trim(0);
}

void BlockWorker::read_and_scan() {
  if (task_.block == 0 && !task_.end) open_file();
  while (!task_.end) {
    task_.end = task_.file->reader->read(task_.block, block_, marks_);
    if (task_.reads_alone && !schedule_.hand_over(task_, block_)) {
      task_.reads_alone = false;
      schedule_.done_reading(task_, !task_.end->is_last);
    }
  }
  scan();
}

void BlockWorker::scan() {
  block_.bytes.resize(block_.begin + block_.size);
  if (task_.end->ends_file && block_.size > 0 && !block_.text().ends_with('\n')) {
    block_.bytes.push_back('\n');
    ++block_.size;
  }
  marks_.scan(block_.text(), task_.file->reader->preamble().dialect);
}

BlockWorker::Settled BlockWorker::settle(Handover& handover) {
  const Resources& resources = table_.resources();
  if (!handover.unfinished_row.empty()) {
    if (handover.unfinished_row.size() > resources.long_row()) schedule_.wait_until_due(task_);
    handover.unfinished_row.append(block_.text());
    block_.bytes = std::move(handover.unfinished_row);
    block_.begin = 0;
    block_.size = block_.bytes.size();
    scan();
  } else if (handover.after_cr && block_.text().starts_with('\n')) {
    ++block_.begin;
    --block_.size;
    handover.after_cr = false;
    scan();
  }
  const std::string_view text = block_.text();
  Settled settled{marks_.rows_size, handover.lines, check_unfinished_row()};
  if (table_.input().rows) {
    const Dialect& dialect = task_.file->reader->preamble().dialect;
    settled.size = take_rows(text, marks_, dialect, table_.input().reading.rules, handover.rows_allowed);
    handover.stopped = handover.rows_allowed == 0;
    if (handover.stopped) settled.complaint.reset();
  }
  // Any other row lies within one block, which is below the limit.
  if (settled.size > 0 && marks_.next_row_end(0) > resources.row_limit()) {
    settled = {0, handover.lines, complaint_about(PlainRow::Status::unfinished, resources.row_limit())};
  }
  if (settled.complaint) handover.stopped = true;
  if (handover.stopped) {
    schedule_.stop(*task_.file);
    return settled;
  }
  const std::string_view rest = text.substr(marks_.rows_size);
  handover.lines += marks_.line_ends - count_line_ends(rest);
  if (!text.empty()) handover.after_cr = rest.empty() && text.ends_with('\r');
  if (marks_.rows_size == 0 && block_.begin == 0) {
    handover.unfinished_row = std::move(block_.bytes);
    block_.size = 0;
  } else {
    handover.unfinished_row.append(rest);
  }
  return settled;
}

std::optional<Complaint> BlockWorker::check_unfinished_row() const {
  using enum PlainRow::Status;
  const size_t limit = table_.resources().row_limit();
  const size_t length = marks_.text_after_quote.value_or(block_.size) - marks_.rows_size;
  if (length > limit) return complaint_about(unfinished, limit);
  if (!marks_.text_after_quote && (length == 0 || !task_.end->ends_file)) return std::nullopt;

  Complaint complaint = complaint_about(marks_.text_after_quote ? text_after_quote : unclosed_quote, limit);
  const size_t position = marks_.rank(marks_.rows_size + length) - marks_.rank(marks_.rows_size);
  const std::vector<uint32_t>& positions = task_.file->layout->positions;
  const size_t column = std::ranges::find(positions, position) - positions.begin();
  complaint.reason =
      fmt::format("column {}: {}",
                  column < positions.size() ? table_.header().label(column) : std::to_string(position + 1),
                  complaint.reason);
  return complaint;
}

void BlockWorker::run_fixed_width(const Settled& settled) {
  uint64_t lines_before = settled.lines_before;
  for (size_t start = 0; start < settled.size; lines_before += converted_marks_.line_ends) {
    converted_.bytes.clear();
    fixed_line_ = start;
    start = table_.input().fixed->convert(block_.text().substr(0, settled.size), marks_, start,
                                          table_.resources().block_size, converted_.bytes);
    converted_.size = converted_.bytes.size();
    converted_marks_.scan(converted_.text(), table_.dialect());
    run_rows(converted_, converted_marks_, converted_.size, lines_before);
  }
}

void BlockWorker::run_rows(Block& block, const Marks& marks, size_t size, uint64_t lines_before) {
  if (size == 0) return;
  if (!deriver_ && job_.derivation != nullptr)
    deriver_.emplace(*job_.derivation, table_.resources().regex_memory());
  if (!step_) step_ = job_.make_step(thread_);
  const OpenFile& file = *task_.file;
  Outcome& outcome = *task_.outcome;
  finder_.start(block, marks, size, *file.layout, file.reader->path(),
                (uint64_t{file.share.file} << line_bits) + lines_before);
  counted_size_ = counted_lines_ = 0;
  uint64_t rows_read = 0;
  while (Rows* rows = finder_.next()) {
    rows_read += rows->size();
    if (job_.notices_totals && rows->size() > 0)
      outcome.last_row.append({rows->size(), starts_with_total(finder_.original(rows->size() - 1))});
    run_batch(*rows);
    if (!rows->faults().empty()) report_faults(*rows, block.text(), lines_before);
    if (outcome.size() > 4 * table_.resources().block_size) schedule_.deliver_early(task_);
  }
  outcome.blank_rows.append(finder_.blank_rows());
  counters.rows_read += rows_read;
  if (finder_.skipped() > 0) counters.rows_skipped += finder_.skipped();
}

void BlockWorker::run_batch(Rows& rows) {
  Selection selection = rows.faults().empty() ? rows.all() : rows.without_faults(rows.all(), selection_);
  if (deriver_) selection = deriver_->apply(rows, selection, selection_);
  if (job_.rejects == nullptr && !rows.faults().empty()) {
    const uint32_t first_bad = std::ranges::min(rows.faults(), {}, &RowFault::row).row;
    selection = {selection.begin(), std::ranges::lower_bound(selection, first_bad)};
  }
  if (!selection.empty()) step_(rows, selection, task_.outcome->parcel);
}

void BlockWorker::report_faults(const Rows& rows, std::string_view text, uint64_t lines_before) {
  std::vector<RowFault> faults(rows.faults().begin(), rows.faults().end());
  std::ranges::sort(faults, {}, &RowFault::row);
  const CellWriter cells(',', 4);
  for (RowFault& fault : faults) {
    std::string_view row = finder_.original(fault.row);
    const size_t start = row.data() - text.data();
    const uint64_t lines_passed = count_line_ends(text.substr(counted_size_, start - counted_size_));
    counted_lines_ += lines_passed;
    counted_size_ = start;
    if (table_.input().fixed) row = fixed_line_after(lines_passed);
    const uint64_t line = line_of({}, lines_before + counted_lines_);
    if (job_.rejects == nullptr) {
      if (fault.is_cell_count && row.find(rows.layout().dialect.separator()) == row.npos)
        fault.hint += "; if it is a note below the table, --rows N reads only the first N rows";
      if (fault.is_cell_count && line <= 30)
        fault.hint += "; if the header is below a title, --skip N drops the first N lines";
      if (starts_with_total(row))
        fault.hint = "if this is a row of totals, --rows N reads only the N above it";
      throw error_at(line, {fault.reason, fault.hint});
    }
    cells.append_row(task_.outcome->rejects,
                     {task_.file->reader->path(), std::to_string(line), fault.reason, std::string(row)});
  }
  task_.outcome->rejected += faults.size();
  counters.rows_skipped += faults.size();
}

std::string_view BlockWorker::fixed_line_after(uint64_t lines) {
  const std::string_view text = block_.text();
  for (; lines > 0; --lines) {
    const size_t end = marks_.next_row_end(fixed_line_);
    fixed_line_ = end + 1 + text.substr(end).starts_with("\r\n");
  }
  return text.substr(fixed_line_, marks_.next_row_end(fixed_line_) - fixed_line_);
}

uint64_t BlockWorker::line_of(std::string_view text_before, uint64_t lines_before) const {
  return task_.file->reader->lines_before() + lines_before + count_line_ends(text_before) + 1;
}

Error BlockWorker::error_at(uint64_t line, const Complaint& complaint) const {
  return Error(fmt::format("{}:{}: {}", task_.file->reader->name(), line, complaint.reason), complaint.hint);
}

}  // namespace fanfold
