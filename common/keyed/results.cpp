#include "keyed/results.h"

#include <fmt/core.h>

#include "base/error.h"
#include "base/number_printing.h"
#include "table/cell_writer.h"

namespace fanfold {
namespace {

// Takes records in order, a group at a time, and turns groups into rows.
class GroupWriter {
 public:
  GroupWriter(const Query& query, const Measures& measures, char separator)
      : measures_(measures),
        decoder_(query.key_names.size(), query.folding, query.point()),
        cells_(separator, query.key_names.size() + measures.size()),
        group_(measures),
        has_values_(query.count_of(Function::distinct) > 0),
        point_(query.point()),
        numbers_are_plain_(
            !cells_.needs_quotes(group_.space.arena.copy(std::string("-0123456789inf") + point_))) {}

  // Takes in the group that starts at `next`, moves that past it, and returns its key.
  std::string_view take_group(const SortedRecords& sorted, size_t& next) {
    group_.clear();
    const Record first = sorted.record(next);
    const bool is_value = has_values_ && first.payload.empty();
    const std::string_view key = is_value ? decoder_.leading_key(first.key, group_.space.arena) : first.key;
    if (!is_value) {
      group_.merge(first.payload);
      while (sorted.repeats(++next)) group_.merge(sorted.record(next).payload);
    }
    for (; has_values_ && next < sorted.items.size(); ++next) {
      const std::string_view whole = sorted.record(next).key;
      if (common_prefix(whole, key) < key.size()) break;
      ByteReader rest({whole.data() + key.size(), whole.size() - key.size()});
      const size_t measure = rest.varint();
      group_.count_distinct_values(measure, !rest.rest().empty() && !sorted.repeats(next));
    }
    return key;
  }

  Accumulator& group() { return group_; }

  void add_row(std::string_view key) {
    const size_t start = rows_.size();
    try {
      add_cells(key);
    } catch (const Error& error) {
      if (decoder_.width() == 0) throw;
      std::string values;
      while (!key.empty()) values.append(decoder_.take_value(key, group_.space.arena)) += ',';
      values.pop_back();
      throw Error(fmt::format("key {}: {}", excerpt(values), error.what()), error.hint());
    }
    rows_.set_end(cells_.end_row(rows_.data() + start, rows_.data() + rows_.size()));
    ++row_count_;
  }

  size_t size() const { return rows_.size(); }
  void write_to(TableOutput& output) {
    output.write(rows_.view(), std::exchange(row_count_, 0));
    rows_.clear();
  }

 private:
  void add_cells(std::string_view key) {
    const auto add_cell = [&](std::string_view value) {
      char* out = cells_.write_value(rows_.room(CellWriter::room_for(value.size()) + 3), value);
      *out++ = cells_.separator();
      rows_.set_end(out);
    };
    for (size_t column = 0; column < decoder_.width(); ++column)
      add_cell(decoder_.take_value(key, group_.space.arena));
    for (size_t measure = 0; measure < measures_.size(); ++measure) {
      const Result result = group_.result(measure);
      if (!result.text.empty()) {
        add_cell(result.text);
      } else if (numbers_are_plain_) {
        print(result.number, rows_, point_);
        rows_.set_end(store(rows_.room(3), cells_.separator()));
      } else {
        add_cell(print(result.number, group_.space.arena, point_));
      }
    }
  }

  const Measures& measures_;
  KeyDecoder decoder_;
  CellWriter cells_;
  Accumulator group_;
  bool has_values_;
  char point_;
  bool numbers_are_plain_;  // They never need quotes.
  Buffer rows_;
  uint64_t row_count_ = 0;
};

// A group's distinct values may span many ranges, so the first and the last group of each come here, in turn.
class Seam {
 public:
  Seam(const Query& query, const Measures& measures, char separator, TableOutput& output)
      : writer_(query, measures, separator), output_(output), is_open_(query.key_names.empty()) {}

  void add(std::string_view key, std::string_view payload) {
    if (!is_open_ || key != key_.view()) {
      close();
      writer_.group().clear();
      key_.clear();
      key_.append(key);
      is_open_ = true;
    }
    writer_.group().merge(payload);
  }
  void close() {
    if (!std::exchange(is_open_, false)) return;
    writer_.add_row(key_.view());
    writer_.write_to(output_);
  }

 private:
  GroupWriter writer_;
  TableOutput& output_;
  bool is_open_;  // Without a key there is a row even where there are no records.
  Buffer key_;
};

class RangeWriter final : public RangeWork {
 public:
  RangeWriter(GroupWriter writer, Seam& seam, TableOutput& output)
      : writer_(std::move(writer)), seam_(seam), output_(output) {}

  void prepare(const Range& range) override {
    size_t next = 0;
    keep(writer_.take_group(range, next), first_);
    while (next < range.items.size()) {
      const std::string_view key = writer_.take_group(range, next);
      if (next == range.items.size()) return keep(key, last_);
      add_row(key, range);
      if (writer_.size() <= most_waiting) continue;
      range.wait_for_turn();
      pass_on();
    }
  }

  void pass_on() override {
    add_to_seam(first_);
    if (writer_.size() > 0) seam_.close();
    writer_.write_to(output_);
    add_to_seam(last_);
  }

 private:
  static constexpr size_t most_waiting = 1 << 20;

  void add_row(std::string_view key, const Range& range) {
    try {
      writer_.add_row(key);
    } catch (const Error&) {
      // The groups at the seam have lower keys, so a fault of theirs goes first.
      range.wait_for_turn();
      add_to_seam(first_);
      seam_.close();
      throw;
    }
  }
  void keep(std::string_view key, Buffer& edge) { Record{key, writer_.group().payload()}.append_to(edge); }
  void add_to_seam(Buffer& edge) {
    if (edge.empty()) return;
    const Record record = Record::at(edge.data());
    seam_.add(record.key, record.payload);
    edge.clear();
  }

  GroupWriter writer_;
  Seam& seam_;
  TableOutput& output_;
  // Each holds a record, or nothing.
  Buffer first_;
  Buffer last_;
};

}  // namespace

void write_results(const Query& query, const Measures& measures, SortedRuns& runs, char separator,
                   TableOutput& output) {
  Seam seam(query, measures, separator, output);
  runs.merge(combining(measures), [&] {
    return std::make_unique<RangeWriter>(GroupWriter(query, measures, separator), seam, output);
  });
  seam.close();
}

}  // namespace fanfold
