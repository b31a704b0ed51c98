#include "keyed/results.h"

#include <fmt/core.h>

#include <optional>

#include "base/error.h"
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
        has_values_(query.count_of(Function::distinct) > 0) {}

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
    for (size_t measure = 0; measure < measures_.size(); ++measure) add_cell(group_.result(measure));
  }

  const Measures& measures_;
  KeyDecoder decoder_;
  CellWriter cells_;
  Accumulator group_;
  bool has_values_;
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

class RangeWriter {
 public:
  RangeWriter(GroupWriter writer, Seam& seam, TableOutput& output)
      : writer_(std::move(writer)), seam_(seam), output_(output) {}

  void write(const Range& range) {
    size_t next = 0;
    std::optional<std::string_view> first_key = writer_.take_group(range, next);
    first_payload_.resize(0);
    first_payload_.append(writer_.group().payload());
    const auto write_so_far = [&] {
      range.wait_for_turn();
      if (first_key) seam_.add(*std::exchange(first_key, std::nullopt), first_payload_.view());
      if (writer_.size() > 0) seam_.close();
      writer_.write_to(output_);
    };
    if (next == range.items.size()) return write_so_far();
    for (;;) {
      const std::string_view key = writer_.take_group(range, next);
      if (next == range.items.size()) {
        write_so_far();
        return seam_.add(key, writer_.group().payload());
      }
      writer_.add_row(key);
      if (writer_.size() > most_waiting) write_so_far();
    }
  }

 private:
  static constexpr size_t most_waiting = 1 << 20;

  GroupWriter writer_;
  Seam& seam_;
  TableOutput& output_;
  Buffer first_payload_;
};

}  // namespace

void write_results(const Query& query, const Measures& measures, SortedRuns& runs, char separator,
                   TableOutput& output) {
  Seam seam(query, measures, separator, output);
  runs.merge(combining(measures), [&]() -> SortedRuns::RangeWork {
    return [writer = std::make_shared<RangeWriter>(GroupWriter(query, measures, separator), seam, output)](
               const Range& range) { writer->write(range); };
  });
  seam.close();
}

}  // namespace fanfold
