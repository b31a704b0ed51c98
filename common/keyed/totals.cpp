#include "keyed/aggregate.h"
#include "keyed/exact_sum.h"

// --count, --sum and --mean, with and without weights. --distinct is a count that its values are added to
// once they are sorted.
namespace fanfold {
namespace {

struct Tally {
  uint64_t count;

  Number value(Workspace&) const { return Number(static_cast<int64_t>(count)); }
  void save(Buffer& out, Workspace&) const { append_varint(out, count); }
  void merge(ByteReader& saved, Workspace&) { count += saved.varint(); }
};

template <class Weight>
struct Quotient {
  ExactSum sum;
  Weight weight;

  Number value(Workspace& space) const { return divide(sum.value(space), weight.value(space), space.arena); }
  void save(Buffer& out, Workspace& space) const {
    sum.save(out, space);
    weight.save(out, space);
  }
  void merge(ByteReader& saved, Workspace& space) {
    sum.merge(saved, space);
    weight.merge(saved, space);
  }
};

// A count of nothing is 0, also where it is weighted.
struct WeightedTally : ExactSum {
  Number value(Workspace& space) const {
    const Number sum = ExactSum::value(space);
    return sum.is_missing() ? Number(0) : sum;
  }
};

// add_row(state, values, weights, row, space) takes in one row.
template <class State, class AddRow>
class Total final : public AggregateOf<State> {
 public:
  explicit Total(AddRow add_row) : add_row_(add_row) {}

  void add(const Batch& batch, Selection entries, std::span<char* const> groups, size_t offset,
           Workspace& space) const override {
    const Number* const values = batch.operand != nullptr ? batch.operand->numbers.data() : nullptr;
    const Number* const weights = batch.weights;
    const size_t count = groups.size();
#pragma GCC unroll 2
    for (size_t i = 0; i < count; ++i)
      add_row_(this->at(groups[i] + offset), values, weights, entries[i], space);
  }
  void save(const char* state, Buffer& out, Workspace& space) const override {
    this->at(state).save(out, space);
  }
  void merge(char* state, ByteReader& saved, Workspace& space) const override {
    this->at(state).merge(saved, space);
  }
  Result result(const char* state, Workspace& space) const override { return {this->at(state).value(space)}; }

 private:
  AddRow add_row_;
};

template <class State, class AddRow>
std::unique_ptr<Aggregate> total(AddRow add_row) {
  return std::make_unique<Total<State, AddRow>>(add_row);
}

using Numbers = const Number*;

std::unique_ptr<Aggregate> make_weighted(Function function) {
  if (function == Function::count) {
    return total<WeightedTally>([](ExactSum& sum, Numbers, Numbers weights, size_t row, Workspace& space) {
      sum.add(weights[row], space);
    });
  }
  if (function == Function::sum) {
    return total<ExactSum>([](ExactSum& sum, Numbers values, Numbers weights, size_t row, Workspace& space) {
      sum.add(multiply(values[row], weights[row], space.arena), space);
    });
  }
  return total<Quotient<ExactSum>>(
      [](Quotient<ExactSum>& mean, Numbers values, Numbers weights, size_t row, Workspace& space) {
        if (values[row].is_missing()) return;
        mean.sum.add(multiply(values[row], weights[row], space.arena), space);
        mean.weight.add(weights[row], space);
      });
}

}  // namespace

std::unique_ptr<Aggregate> make_total(Function function, const Query& query) {
  if (query.is_weighted && function != Function::distinct) return make_weighted(function);
  if (function == Function::sum) {
    return total<ExactSum>([](ExactSum& sum, Numbers values, Numbers, size_t row, Workspace& space) {
      sum.add(values[row], space);
    });
  }
  if (function == Function::mean) {
    return total<Quotient<Tally>>(
        [](Quotient<Tally>& mean, Numbers values, Numbers, size_t row, Workspace& space) {
          mean.sum.add(values[row], space);
          mean.weight.count += !values[row].is_missing();
        });
  }
  return total<Tally>([](Tally& tally, Numbers, Numbers, size_t, Workspace&) { ++tally.count; });
}

}  // namespace fanfold
