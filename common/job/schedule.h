#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "job/block_chain.h"
#include "job/job.h"
#include "job/total_rows.h"

namespace fanfold {

// All that comes of one block.
struct Outcome {
  Parcel parcel;
  Buffer rejects;
  uint64_t rejected = 0;
  BlankRows blank_rows;
  LastRow last_row;
  bool wants_flush = false;
  std::exception_ptr failure;
  bool done = false;

  size_t size() const { return parcel.text.size() + parcel.side.size() + rejects.size(); }
  size_t memory() const {
    return parcel.text.capacity() + parcel.side.capacity() + rejects.capacity() + 1024;
  }
};

// A file with blocks on their way.
struct OpenFile {
  FileShare share;
  std::unique_ptr<FileReader> reader;
  std::shared_ptr<const Layout> layout;
  BlockChain chain;

  // The rest belongs to the Schedule.
  bool being_read = false;
  bool exhausted = false;
  size_t next_block = 0;
  size_t decoder_memory = 0;
  std::deque<std::unique_ptr<Outcome>> outcomes;
  BlankRows blank_rows;
  LastRow last_row;
};

// Hands blocks to threads, and delivers their outcomes in input order. A thread takes a block of the earliest
// file that has one free, so big files are shared, while small or compressed ones are read side by side.
// Whichever thread finishes the outcome that is due delivers it, and any that waited behind it.
class Schedule {
 public:
  struct Task {
    OpenFile* file;
    size_t block;
    Outcome* outcome;
    bool reads_alone;  // no other block of the file is handed out until done_reading()
    std::optional<FileReader::BlockEnd> end{};  // once it is read
  };

  Schedule(Table& table, const Job& job);

  // Waits for a task. There is none at the end, or after a failure. If it was read already, `block` gets it.
  std::optional<Task> take(Block& block);
  // Gives a block that was read alone to an idle thread, if there is one, and makes `task` the next block.
  // So the file's decoder stays in one core's cache, and never waits for a thread to wake.
  bool hand_over(Task& task, Block& block);
  // The file has `more` blocks, or not.
  void done_reading(const Task& task, bool more);
  // No more of the file is wanted.
  void stop(OpenFile& file);
  // Waits until all that comes before the task is delivered. Throws if the run fails first.
  void wait_until_due(const Task& task);
  // Delivers what the task has so far, so that it can go on in the same memory.
  void deliver_early(const Task& task);
  // Has the output flushed once all that comes before the task's file is delivered.
  void flush_before(const Task& task);
  void finish(const Task& task);

  // After all threads have ended: throws the failure, or gives the notices.
  void conclude();

 private:
  OpenFile* next_file();
  Task next_task(OpenFile& file);
  bool has_room_for(const OpenFile& file) const;
  void deliver(OpenFile& file, Outcome& outcome);
  void recycle(std::unique_ptr<Outcome> outcome);

  Table& table_;
  const Job& job_;
  size_t most_ahead_;
  size_t most_open_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::unique_ptr<OpenFile>> open_;
  size_t next_share_ = 0;
  std::vector<std::unique_ptr<Outcome>> spare_;
  std::deque<std::pair<Task, Block>> handed_over_;
  std::vector<Block> spare_blocks_;
  size_t idle_threads_ = 0;
  size_t waiting_memory_ = 0;
  bool delivering_ = false;
  bool doomed_ = false;  // some block has failed, so no further file is opened
  std::exception_ptr failure_;

  uint64_t blank_rows_ = 0;
  uint64_t rejected_ = 0;
  TotalRows total_rows_;
};

}  // namespace fanfold
