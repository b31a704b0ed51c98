#include <fmt/core.h>

#include "base/error.h"
#include "base/number_key.h"
#include "keyed/aggregate.h"

// --min and --max. Whether a group holds numbers or dates is known only at its end, so both are followed.
// Saved, it is a varint of the flags, then the number as in base/number_key.h, then the date behind its size.
namespace fanfold {
namespace {

struct Best {
  enum Flag : uint32_t {
    has_number = 1,
    has_date = 2,
    has_only_number = 4,
    has_only_date = 8,
    all_flags = 15
  };

  int64_t coefficient;
  int32_t exponent;
  uint32_t flags;
  StateHeap::Place long_number;  // if it is there and not empty, it stands for the two above
  StateHeap::Place date;         // its rank, in bytes that sort, and then its spelling
};

constexpr size_t rank_size = 16;

void store_rank(char* out, Date date) {
  store(store(out, __builtin_bswap64(date.seconds ^ INT64_MIN)), __builtin_bswap64(date.attoseconds));
}

// `Sign` is -1 for the least and 1 for the greatest.
template <int Sign>
class Extreme final : public AggregateOf<Best> {
 public:
  Extreme(std::string source, const Query& query)
      : source_(std::move(source)), prefers_dates_(query.dates_are_numbers) {}

  void add(const Batch& batch, Selection entries, std::span<char* const> groups, size_t offset,
           Workspace& space) const override {
    const Operand& operand = *batch.operand;
    const Number* const numbers = operand.numbers.data();
    const bool has_dates = !operand.dates.empty();
    for (size_t i = 0; i < groups.size(); ++i) {
      Best& best = at(groups[i] + offset);
      const uint32_t row = entries[i];
      const bool is_date = has_dates && !operand.dates[row].is_missing();
      if (!numbers[row].is_missing()) {
        offer_number(best, numbers[row], space);
        best.flags |= is_date ? 0U : Best::has_only_number;
      } else if (is_date) {
        best.flags |= Best::has_only_date;
      }
      if (!is_date) continue;
      if ((best.flags & Best::has_date) != 0 && is_worse(operand.dates[row], space.heap.view(best.date)))
        continue;
      space.scratch.resize(rank_size + operand.values[row].size());
      store_rank(space.scratch.data(), operand.dates[row]);
      copy_padded(space.scratch.data() + rank_size, operand.values[row].data(), operand.values[row].size());
      offer_date(best, space.scratch.view(), space);
    }
  }

  void save(const char* state, Buffer& out, Workspace& space) const override {
    const Best& best = at(state);
    append_varint(out, best.flags);
    if ((best.flags & Best::has_number) != 0) encode_number(number_of(best, space), out);
    if ((best.flags & Best::has_date) != 0) append_sized(out, space.heap.view(best.date));
  }

  void merge(char* state, ByteReader& saved, Workspace& space) const override {
    Best& best = at(state);
    const uint64_t flags = saved.varint();
    if (flags > Best::all_flags || (flags >> 2 & ~flags) != 0) throw Malformed{};
    if ((flags & Best::has_number) != 0) {
      const Number number = decode_number(saved.rest(), space.arena);
      if (number.is_missing()) throw Malformed{};
      offer_number(best, number, space);
    }
    if ((flags & Best::has_date) != 0) {
      const std::string_view date = saved.sized();
      if (date.size() < rank_size) throw Malformed{};
      offer_date(best, date, space);
    }
    best.flags |= flags;
  }

  Result result(const char* state, Workspace& space) const override {
    const Best& best = at(state);
    const bool has_only_date = (best.flags & Best::has_only_date) != 0;
    const bool has_only_number = (best.flags & Best::has_only_number) != 0;
    const std::string_view date =
        (best.flags & Best::has_date) != 0 ? space.heap.view(best.date).substr(rank_size) : "";
    if (has_only_number && (has_only_date || (prefers_dates_ && !date.empty()))) {
      throw Error(fmt::format("column {} has both dates, such as {}, and numbers that are no dates", source_,
                              excerpt(date)),
                  "--na names values that mean missing, and -w 'COLUMN >= 1000-01-01' finds their lines");
    }
    if (!date.empty() && !has_only_number && (has_only_date || prefers_dates_)) return {.text = date};
    return {(best.flags & Best::has_number) != 0 ? number_of(best, space) : Number::missing()};
  }

 private:
  static Number number_of(const Best& best, Workspace& space) {
    std::string_view bytes = best.long_number == 0 ? std::string_view() : space.heap.view(best.long_number);
    return bytes.empty() ? Number(best.coefficient, best.exponent) : decode_number(bytes, space.arena);
  }

  static void offer_number(Best& best, Number number, Workspace& space) {
    if ((best.flags & Best::has_number) != 0 && compare(number, number_of(best, space)) != Sign) return;
    best.flags |= Best::has_number;
    best.coefficient = number.coefficient();
    best.exponent = number.exponent();
    if (number.is_small() && best.long_number == 0) return;
    space.scratch.clear();
    if (!number.is_small()) encode_number(number, space.scratch);
    space.heap.keep(best.long_number, space.scratch.view());
  }

  // By the second alone, which settles most rows.
  static bool is_worse(Date date, std::string_view held) {
    const auto seconds = static_cast<int64_t>(__builtin_bswap64(load<uint64_t>(held.data())) ^ INT64_MIN);
    return Sign < 0 ? date.seconds > seconds : date.seconds < seconds;
  }

  // Equal instants are ordered by their spelling, so that no thread's luck picks one.
  static void offer_date(Best& best, std::string_view date, Workspace& space) {
    if ((best.flags & Best::has_date) != 0) {
      const std::string_view held = space.heap.view(best.date);
      if (Sign < 0 ? date >= held : date <= held) return;
    }
    best.flags |= Best::has_date;
    space.heap.keep(best.date, date);
  }

  std::string source_;
  bool prefers_dates_;
};

}  // namespace

std::unique_ptr<Aggregate> make_extreme(const Query::Measure& measure, const Query& query) {
  if (measure.function == Function::min) return std::make_unique<Extreme<-1>>(measure.source, query);
  return std::make_unique<Extreme<1>>(measure.source, query);
}

}  // namespace fanfold
