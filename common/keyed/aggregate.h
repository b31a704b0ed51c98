#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "base/varint.h"
#include "keyed/operands.h"

namespace fanfold {

// Holds the parts of states that have no fixed size. A place is 0 until something is kept there.
class StateHeap {
 public:
  using Place = uint32_t;
  static constexpr size_t largest = size_t{16} << 30;

  // Replaces what the place held. `bytes` do not lie in the heap.
  void keep(Place& place, std::string_view bytes);
  // Padded, and valid until the next keep().
  std::string_view view(Place place) const {
    const char* start = bytes_.data() + size_t{place} * unit;
    return {start, load<Label>(start - unit).size};
  }
  size_t memory() const { return bytes_.capacity(); }
  void clear() { bytes_.clear(); }

 private:
  struct Label {
    uint32_t size;
    uint32_t room;
  };
  static constexpr size_t unit = sizeof(Label);

  Buffer bytes_;
};

// What one thread's states need besides their own bytes.
struct Workspace {
  StateHeap heap;
  Arena arena;  // for a number on its way
  Buffer scratch;
  // --first and --last go by the order of rows within a run, and by the number of their source in a state.
  // This makes every order that is saved 0, as for a state with one source.
  bool saves_one_source = false;
  // Unless it is empty, this renumbers the sources of what is merged.
  std::span<const uint64_t> source_numbers;
};

// The number, or where that is missing the text, which is padded. Both lie in the state or the workspace.
struct Result {
  Number number = Number::missing();
  std::string_view text{};
};

// One function over the rows of a group. Its state is size() bytes, aligned to 8, and all zeros at first.
// Threads, spills and stored states all come together through save() and merge().
class Aggregate {
 public:
  virtual ~Aggregate() = default;

  virtual size_t size() const = 0;
  // Entry entries[i] of the batch belongs to the state at groups[i] + offset.
  virtual void add(const Batch& batch, Selection entries, std::span<char* const> groups, size_t offset,
                   Workspace& space) const = 0;
  virtual void save(const char* state, Buffer& out, Workspace& space) const = 0;
  virtual void merge(char* state, ByteReader& saved, Workspace& space) const = 0;
  virtual Result result(const char* state, Workspace& space) const = 0;
};

// An aggregate whose state is a struct.
template <class State>
class AggregateOf : public Aggregate {
 public:
  size_t size() const final { return (sizeof(State) + 7) / 8 * 8; }

 protected:
  static State& at(char* state) { return *reinterpret_cast<State*>(state); }
  static const State& at(const char* state) { return *reinterpret_cast<const State*>(state); }
};

std::unique_ptr<Aggregate> make_total(Function function, const Query& query);
std::unique_ptr<Aggregate> make_extreme(const Query::Measure& measure, const Query& query);
std::unique_ptr<Aggregate> make_first_or_last(Function function);

}  // namespace fanfold
