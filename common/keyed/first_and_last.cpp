#include "keyed/aggregate.h"

// --first and --last. Saved, it is a varint of 0 where there was no row, or else of 1 more than the row's
// order, and then the value behind its size.
namespace fanfold {
namespace {

struct Pick {
  uint64_t turn;  // 1 more than the row's order
  uint32_t size;
  StateHeap::Place long_value;
  char short_value[16];
};

template <bool IsLast>
class FirstOrLast final : public AggregateOf<Pick> {
 public:
  void add(const Batch& batch, Selection entries, std::span<char* const> groups, size_t offset,
           Workspace& space) const override {
    for (size_t i = 0; i < groups.size(); ++i) {
      const uint32_t entry = entries[i];
      offer(at(groups[i] + offset), batch.order + batch.selection[entry] + 1, batch.operand->values[entry],
            space);
    }
  }

  void save(const char* state, Buffer& out, Workspace& space) const override {
    const Pick& pick = at(state);
    append_varint(out, space.saves_one_source ? std::min<uint64_t>(pick.turn, 1) : pick.turn);
    if (pick.turn > 0) append_sized(out, result(state, space).text);
  }

  void merge(char* state, ByteReader& saved, Workspace& space) const override {
    uint64_t turn = saved.varint();
    if (turn == 0) return;
    if (!space.source_numbers.empty()) {
      if (turn > space.source_numbers.size()) throw Malformed{};
      turn = space.source_numbers[turn - 1] + 1;
    }
    offer(at(state), turn, saved.sized(), space);
  }

  Result result(const char* state, Workspace& space) const override {
    const Pick& pick = at(state);
    return {.text = pick.size <= sizeof pick.short_value ? std::string_view(pick.short_value, pick.size)
                                                         : space.heap.view(pick.long_value)};
  }

 private:
  static void offer(Pick& pick, uint64_t turn, std::string_view padded, Workspace& space) {
    if (IsLast ? turn < pick.turn : turn - 1 > pick.turn - 1) return;
    pick.turn = turn;
    pick.size = padded.size();
    std::memcpy(pick.short_value, padded.data(), sizeof pick.short_value);
    if (padded.size() > sizeof pick.short_value) space.heap.keep(pick.long_value, padded);
  }
};

}  // namespace

std::unique_ptr<Aggregate> make_first_or_last(Function function) {
  if (function == Function::first) return std::make_unique<FirstOrLast<false>>();
  return std::make_unique<FirstOrLast<true>>();
}

}  // namespace fanfold
