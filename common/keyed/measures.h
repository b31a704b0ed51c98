#pragma once

#include <memory>
#include <vector>

#include "keyed/aggregate.h"
#include "keyed/sorted_runs.h"

// A group's record is its key, with its aggregates' saved states as the payload. Each value of a --distinct
// has a record of its own, without a payload: the group's key, the measure's number in a varint, and the
// value. So values sort behind their group, and are counted as they go by, however many there are.
namespace fanfold {

// A query's aggregates, whose states lie side by side. Threads may share it.
class Measures {
 public:
  // Without a query there are none.
  Measures() = default;
  explicit Measures(const Query& query);

  size_t size() const { return parts_.size(); }
  size_t state_size() const { return state_size_; }
  bool is_distinct(size_t measure) const { return parts_[measure].is_distinct; }

  // Entry entries[i] of the operands belongs to states[i].
  void add(const Operands& operands, Selection entries, std::span<char* const> states,
           Workspace& space) const;
  void count_distinct_values(char* state, size_t measure, uint64_t count) const {
    if (measure >= size() || !is_distinct(measure)) throw Malformed{};
    *reinterpret_cast<uint64_t*>(state + parts_[measure].offset) += count;
  }
  void save(const char* state, Buffer& out, Workspace& space) const {
    for (const Part& part : parts_) part.aggregate->save(state + part.offset, out, space);
  }
  void merge(char* state, std::string_view payload, Workspace& space) const {
    ByteReader saved(payload);
    for (const Part& part : parts_) part.aggregate->merge(state + part.offset, saved, space);
    if (!saved.rest().empty()) throw Malformed{};
  }
  Result result(const char* state, size_t measure, Workspace& space) const {
    return parts_[measure].aggregate->result(state + parts_[measure].offset, space);
  }

 private:
  struct Part {
    std::unique_ptr<Aggregate> aggregate;
    size_t offset;
    bool is_distinct;
  };

  std::vector<Part> parts_;
  size_t state_size_ = 0;
};

// The state of one group at a time, made of saved ones. For one thread.
class Accumulator {
 public:
  explicit Accumulator(const Measures& measures) : measures_(measures) {
    state_.resize(measures.state_size());
    clear();
  }

  Workspace space;

  void clear() {
    std::memset(state_.data(), 0, measures_.state_size());
    space.heap.clear();
    space.arena.clear();
  }
  void merge(std::string_view payload) { measures_.merge(state_.data(), payload, space); }
  void count_distinct_values(size_t measure, uint64_t count) {
    measures_.count_distinct_values(state_.data(), measure, count);
  }
  // These last until the next call.
  std::string_view payload() {
    payload_.clear();
    measures_.save(state_.data(), payload_, space);
    return payload_.view();
  }
  Result result(size_t measure) { return measures_.result(state_.data(), measure, space); }

  // Calls take(record) once for each key.
  template <class Take>
  void combine(const SortedRecords& sorted, Take take) {
    for (size_t first = 0, end = 0; first < sorted.items.size(); first = end) {
      for (++end; sorted.repeats(end);) ++end;
      Record record = sorted.record(first);
      if (!record.payload.empty() && (end - first > 1 || space.saves_one_source)) {
        clear();
        for (size_t at = first; at < end; ++at) merge(sorted.record(at).payload);
        record.payload = payload();
      }
      take(record);
    }
  }

 private:
  const Measures& measures_;
  Buffer state_;
  Buffer payload_;
};

// For SortedRuns::merge().
std::function<SortedRuns::Combine()> combining(const Measures& measures);

}  // namespace fanfold
