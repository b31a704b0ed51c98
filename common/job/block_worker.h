#pragma once

#include <optional>

#include "job/file_layouts.h"
#include "job/job.h"
#include "job/schedule.h"
#include "table/file_head.h"
#include "table/row_finder.h"

namespace fanfold {

// Takes a block from its file to the tool's step, on one thread.
class BlockWorker {
 public:
  BlockWorker(Table& table, const Job& job, Schedule& schedule, FileLayouts& layouts, unsigned thread);

  // Takes a block from the schedule and finishes it. Returns its size, or nothing if none is left.
  std::optional<size_t> work();

 private:
  // The part of a block that is known to be whole rows, and what is wrong with the row after them.
  struct Settled {
    size_t size = 0;
    uint64_t lines_before = 0;
    std::optional<Complaint> complaint;
  };

  // A failure goes into the task's outcome.
  void work_on_task();
  void release_buffers();
  void open_file();
  void read_and_scan();
  void scan();
  Settled settle(Handover& handover);
  std::optional<Complaint> check_unfinished_row() const;
  void run_fixed_width(const Settled& settled);
  void run_rows(Block& block, const Marks& marks, size_t size, uint64_t lines_before);
  void run_batch(Rows& rows);
  void report_faults(const Rows& rows, std::string_view text, uint64_t lines_before);
  std::string_view fixed_line_after(uint64_t lines);
  uint64_t line_of(std::string_view text_before, uint64_t lines_before) const;
  Error error_at(uint64_t line, const Complaint& complaint) const;

  Table& table_;
  const Job& job_;
  Schedule& schedule_;
  FileLayouts& layouts_;
  unsigned thread_;

  Schedule::Task task_{};
  Block block_;
  Marks marks_;
  Block converted_;
  Marks converted_marks_;
  RowFinder finder_;
  std::optional<Derivation::Worker> deriver_;
  Step step_;
  uint32_t selection_[Rows::max_size];
  // How far the block's lines have been counted for its rejected rows.
  size_t counted_size_ = 0;
  uint64_t counted_lines_ = 0;
  size_t fixed_line_ = 0;  // the same place in fixed-width text
};

}  // namespace fanfold
