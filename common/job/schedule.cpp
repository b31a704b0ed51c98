#include "job/schedule.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/machine.h"

namespace fanfold {

Schedule::Schedule(Table& table, const Job& job)
    : table_(table),
      job_(job),
      most_ahead_(2 * table.resources().threads),
      most_open_(table.shares().size() == 1
                     ? 1
                     : std::clamp<size_t>(descriptor_limit() / 8, 1, 4 * table.resources().threads)) {}

// Blocks that leave little behind may get far ahead, so that a thread which sorts or spills holds up no
// other.
bool Schedule::has_room_for(const OpenFile& file) const {
  const bool is_first = &file == open_.front().get();
  if (is_first && file.outcomes.size() < most_ahead_) return true;
  // A decoder sets the pace, so the first file's should outlast a pause in the output too.
  constexpr size_t room_of_first = 16 << 20;
  const size_t room =
      file.decoder_memory == 0 ? 0 : std::min(job_.waiting_room, is_first ? room_of_first : SIZE_MAX);
  return waiting_memory_ < room + most_ahead_ * table_.resources().block_size;
}

OpenFile* Schedule::next_file() {
  size_t decoder_memory = 0;
  for (const auto& file : open_) {
    decoder_memory += file->decoder_memory;
    // A decoder fills its window only as it goes on.
    if (file != open_.front() && decoder_memory > table_.resources().decoder_memory()) return nullptr;
    if (file->exhausted) continue;
    // A file that is only held up by the output needs no company.
    if (!file->being_read) return has_room_for(*file) ? file.get() : nullptr;
  }
  if (doomed_ || next_share_ == table_.shares().size() || open_.size() >= most_open_ ||
      decoder_memory > table_.resources().decoder_memory()) {
    return nullptr;
  }
  OpenFile& file = *open_.emplace_back(std::make_unique<OpenFile>());
  file.share = table_.shares()[next_share_++];
  file.reader = table_.take_reader(file.share.file);
  return &file;
}

Schedule::Task Schedule::next_task(OpenFile& file) {
  if (spare_.empty()) spare_.push_back(std::make_unique<Outcome>());
  file.outcomes.push_back(std::move(spare_.back()));
  spare_.pop_back();
  const size_t block = file.next_block++;
  file.being_read = block == 0 || !file.reader->block_count();
  if (!file.being_read) file.exhausted = block + 1 == file.reader->block_count();
  return {&file, block, file.outcomes.back().get(), file.being_read};
}

std::optional<Schedule::Task> Schedule::take(Block& block) {
  std::unique_lock lock(mutex_);
  // What was handed over is taken also after a failure, since the blocks behind it wait for their turn.
  while (handed_over_.empty()) {
    if (failure_) return std::nullopt;
    if (OpenFile* file = next_file()) return next_task(*file);
    if (next_share_ == table_.shares().size() &&
        std::ranges::all_of(open_, [](const auto& open) { return open->exhausted; })) {
      return std::nullopt;
    }
    ++idle_threads_;
    changed_.wait(lock);
    --idle_threads_;
  }
  const Task task = handed_over_.front().first;
  spare_blocks_.push_back(std::exchange(block, std::move(handed_over_.front().second)));
  handed_over_.pop_front();
  return task;
}

bool Schedule::hand_over(Task& task, Block& block) {
  OpenFile& file = *task.file;
  if (task.end->is_last || file.reader->block_count()) return false;
  const size_t decoder_memory = file.reader->memory();
  {
    const std::lock_guard lock(mutex_);
    file.decoder_memory = decoder_memory;
    if (idle_threads_ <= handed_over_.size() || failure_ || file.exhausted || &file != open_.front().get() ||
        !has_room_for(file)) {
      return false;
    }
    if (spare_blocks_.empty()) spare_blocks_.emplace_back();
    Task read = std::exchange(task, next_task(file));
    read.reads_alone = false;
    handed_over_.emplace_back(read, std::exchange(block, std::move(spare_blocks_.back())));
    spare_blocks_.pop_back();
  }
  changed_.notify_all();
  return true;
}

void Schedule::done_reading(const Task& task, bool more) {
  const size_t decoder_memory = task.file->reader->memory();
  {
    const std::lock_guard lock(mutex_);
    task.file->being_read = false;
    task.file->exhausted |= !more;
    task.file->decoder_memory = decoder_memory;
  }
  changed_.notify_all();
}

void Schedule::stop(OpenFile& file) {
  const std::lock_guard lock(mutex_);
  file.exhausted = true;
  file.reader->cancel();
}

void Schedule::wait_until_due(const Task& task) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] {
    return failure_ || (!delivering_ && task.file == open_.front().get() &&
                        task.outcome == task.file->outcomes.front().get());
  });
  if (failure_) throw Error("an earlier block failed");
}

void Schedule::deliver_early(const Task& task) {
  // Nobody else delivers while the outcome that is due is not done.
  wait_until_due(task);
  deliver(*task.file, *task.outcome);
}

void Schedule::flush_before(const Task& task) {
  Task flush = task;
  {
    const std::lock_guard lock(mutex_);
    flush.outcome = task.file->outcomes.emplace_front(std::make_unique<Outcome>()).get();
    flush.outcome->wants_flush = true;
  }
  finish(flush);
}

void Schedule::deliver(OpenFile& file, Outcome& outcome) {
  job_.deliver(outcome.parcel);
  if (!outcome.rejects.empty()) job_.rejects->write(outcome.rejects.view());
  if (outcome.wants_flush || outcome.failure) job_.flush();
  if (outcome.failure) std::rethrow_exception(outcome.failure);
  outcome.parcel.clear();
  outcome.rejects.clear();
  rejected_ += std::exchange(outcome.rejected, 0);
  file.blank_rows.append(std::exchange(outcome.blank_rows, {}));
  file.last_row.append(std::exchange(outcome.last_row, {}));
}

void Schedule::recycle(std::unique_ptr<Outcome> outcome) {
  outcome->done = outcome->wants_flush = false;
  if (spare_.size() < most_ahead_ && outcome->memory() < 8 * table_.resources().block_size)
    spare_.push_back(std::move(outcome));
}

void Schedule::finish(const Task& task) {
  std::vector<std::unique_ptr<OpenFile>> closed;  // after the lock is released
  std::unique_lock lock(mutex_);
  task.outcome->done = true;
  waiting_memory_ += task.outcome->memory();
  if (task.outcome->failure) doomed_ = task.file->exhausted = true;
  if (delivering_) return;

  delivering_ = true;
  while (!failure_ && !open_.empty()) {
    OpenFile& file = *open_.front();
    if (file.outcomes.empty() && file.exhausted) {
      if (file.reader->leaves_rows_to_later_parts()) {
        file.blank_rows.note_data();
      } else if (file.last_row.is_total) {
        total_rows_.add(file.reader->name(),
                        file.share.from == 0 && table_.input().files.size() == 1 ? file.last_row.number : 0);
      }
      blank_rows_ += file.blank_rows.above_data;
      closed.push_back(std::move(open_.front()));
      open_.pop_front();
      continue;
    }
    if (file.outcomes.empty() || !file.outcomes.front()->done) break;
    Outcome& outcome = *file.outcomes.front();
    const size_t memory = outcome.memory();
    lock.unlock();
    closed.clear();
    std::exception_ptr failure;
    try {
      deliver(file, outcome);
    } catch (...) {
      failure = std::current_exception();
    }
    lock.lock();
    failure_ = failure;
    waiting_memory_ -= memory;
    recycle(std::move(file.outcomes.front()));
    file.outcomes.pop_front();
    changed_.notify_all();
  }
  delivering_ = false;
  if (failure_) {
    for (const auto& file : open_) file->reader->cancel();
  }
  changed_.notify_all();
}

void Schedule::conclude() {
  if (failure_) std::rethrow_exception(failure_);
  const auto rows = [](uint64_t count) { return count == 1 ? "row" : "rows"; };
  if (blank_rows_ > 0) {
    add_notice(fmt::format("skipped {} blank {} that may have been data; --keep-blank keeps such rows",
                           blank_rows_, rows(blank_rows_)));
  }
  total_rows_.give_notice();
  if (rejected_ > 0) add_notice(fmt::format("rejected {} bad {}", rejected_, rows(rejected_)));
}

}  // namespace fanfold
