#include "keyed/measures.h"

namespace fanfold {
namespace {

std::unique_ptr<Aggregate> make_aggregate(const Query::Measure& measure, const Query& query) {
  switch (measure.function) {
    case Function::min:
    case Function::max:
      return make_extreme(measure, query);
    case Function::first:
    case Function::last:
      return make_first_or_last(measure.function);
    default:
      return make_total(measure.function, query);
  }
}

}  // namespace

Measures::Measures(const Query& query) {
  for (const Query::Measure& measure : query.measures) {
    parts_.push_back({make_aggregate(measure, query), state_size_, measure.function == Function::distinct});
    state_size_ += parts_.back().aggregate->size();
  }
}

void Measures::add(const Operands& operands, Selection entries, std::span<char* const> states,
                   Workspace& space) const {
  for (size_t measure = 0; measure < size(); ++measure) {
    const Part& part = parts_[measure];
    if (!part.is_distinct) part.aggregate->add(operands.batch(measure), entries, states, part.offset, space);
    space.arena.clear();
  }
}

std::function<SortedRuns::Combine()> combining(const Measures& measures) {
  return [&measures] {
    return [accumulator = std::make_shared<Accumulator>(measures)](const Range& range, PageWriter& out) {
      accumulator->combine(range, [&](Record record) { out.add(record); });
    };
  };
}

}  // namespace fanfold
