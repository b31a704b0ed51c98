#include "keyed/grouping.h"

#include "base/threads.h"

namespace fanfold {

namespace {

constexpr size_t usual_source_size = 400 << 10;

}  // namespace

class Grouping::Worker {
 public:
  explicit Worker(Grouping& grouping)
      : bound_(grouping.bound_),
        measures_(grouping.measures_),
        operands_(bound_, grouping.header_),
        encoder_(bound_.key_columns, bound_.query.folding, bound_.spelling) {
    if (grouping.groups_) groups_.emplace(*grouping.groups_);
    if (grouping.values_) values_.emplace(*grouping.values_);
    // With thousands of aggregates, the states and operands of a whole batch would not fit.
    const Budget& budget = grouping.runs_.budget();
    const size_t memory = budget.tables / budget.threads / (groups_ && values_ ? 2 : 1);
    most_rows_ = std::clamp<size_t>(memory / 32 / (measures_.state_size() + 1), 1, Rows::max_size);
  }

  void step(Rows& rows, Selection selection) {
    for (size_t start = 0; start < selection.size(); start += most_rows_) {
      const Selection good =
          operands_.read(rows, selection.subspan(start, std::min(most_rows_, selection.size() - start)));
      if (good.empty()) continue;
      const Keys keys = values_ ? encoder_.encode(rows, good) : encoder_.encode_or_leave_bare(rows, good);
      if (groups_) add_to_groups(keys);
      for (size_t measure = 0; values_ && measure < measures_.size(); ++measure) {
        if (measures_.is_distinct(measure)) add_distinct_values(keys, measure);
      }
    }
  }

  size_t size() const { return (groups_ ? groups_->size() : 0) + (values_ ? values_->size() : 0); }
  void finish(bool is_the_end) {
    for (std::optional<GroupCollector>* collector : {&groups_, &values_}) {
      if (!*collector) continue;
      if (is_the_end) (*collector)->take_over_shared();
      (*collector)->flush();
      collector->reset();
    }
  }

 private:
  void add_to_groups(Keys keys) {
    if (!bound_.key_columns.empty()) {
      return groups_->add(keys, [&](Selection entries, std::span<char* const> states, Workspace& space) {
        measures_.add(operands_, entries, states, space);
      });
    }
    groups_->add(keys.first(1), [&](Selection, std::span<char* const> only, Workspace& space) {
      char* states[Rows::max_size];
      std::fill_n(states, keys.size(), only[0]);
      measures_.add(operands_, first_rows(keys.size()), {states, keys.size()}, space);
    });
  }

  void add_distinct_values(Keys keys, size_t measure) {
    std::string_view values[Rows::max_size];
    const std::span joined(values, keys.size());
    std::ranges::copy(operands_.batch(measure).operand->values, values);
    if (bound_.query.folding.ignores_case) fold_values(joined, folded_);
    size_t size = keys.back().end() - keys.front().begin() + keys.size() * longest_varint;
    for (const std::string_view value : joined) size += value.size();
    char* out = joined_.room(size);
    for (size_t i = 0; i < keys.size(); ++i) {
      const char* start = out;
      out = store_varint(copy_padded(out, keys[i].data(), keys[i].size()), measure);
      out = copy_padded(out, values[i].data(), values[i].size());
      values[i] = {start, out};
    }
    values_->add(joined, {});
  }

  const BoundQuery& bound_;
  const Measures& measures_;
  Operands operands_;
  KeyEncoder encoder_;
  std::optional<GroupCollector> groups_;
  std::optional<GroupCollector> values_;
  size_t most_rows_;
  Buffer folded_;
  Buffer joined_;
};

Grouping::Grouping(const BoundQuery& bound, const Header& header, const Measures& measures, SortedRuns& runs)
    : bound_(bound), header_(header), measures_(measures), runs_(runs), workers_(runs.budget().threads) {
  const size_t distinct = bound.query.count_of(Function::distinct);
  const bool has_groups = distinct < measures.size() || distinct == 0;
  const size_t memory = runs.budget().tables / (has_groups && distinct > 0 ? 2 : 1);
  const bool has_bare_keys = distinct == 0 && can_stay_bare(bound.key_columns.size(), bound.query.folding);
  if (has_groups) groups_.emplace(measures, memory, runs, has_bare_keys);
  if (distinct > 0) values_.emplace(no_measures_, memory, runs, false);
}

Grouping::~Grouping() = default;

Job Grouping::job() {
  Job job;
  job.demand.valued = bound_.columns_read();
  job.notices_totals = true;
  job.memory_for_each_thread = measures_.size() * memory_for_each_measure;
  job.make_step = [this](unsigned thread) {
    workers_[thread] = std::make_unique<Worker>(*this);
    return [this, &worker = workers_[thread]](Rows& rows, Selection selection, Parcel&) {
      worker->step(rows, selection);
      // A long row leaves a dozen buffers of its size behind, which not every thread can afford.
      const Budget& budget = runs_.budget();
      if (rows.source().size() < std::max(budget.tables / budget.threads / 16, usual_source_size)) return;
      worker->finish(false);
      worker = std::make_unique<Worker>(*this);
    };
  };
  return job;
}

void Grouping::finish() {
  std::erase(workers_, nullptr);
  constexpr size_t worth_a_thread = 2000;
  size_t size = (groups_ ? groups_->size() : 0) + (values_ ? values_->size() : 0);
  for (const auto& worker : workers_) size += worker->size();
  const size_t threads = std::clamp<size_t>(size / worth_a_thread, 1, runs_.budget().threads);
  for_each_on_threads(workers_.size(), threads, [&](size_t index, unsigned) {
    workers_[index]->finish(true);
    workers_[index].reset();
  });
}

}  // namespace fanfold
