#include "job/description.h"

#include <algorithm>
#include <optional>

#include "base/number_printing.h"

namespace fanfold {
namespace {

template <class Value>
struct Range {
  std::optional<Value> least;
  std::optional<Value> greatest;

  void include(const Value& value) {
    if (!least || value < *least) least = value;
    if (!greatest || *greatest < value) greatest = value;
  }
  void include(const Range& other) {
    if (!other.least) return;
    include(*other.least);
    include(*other.greatest);
  }
};

// As text, since a Number may not outlast its batch.
struct KeptNumber {
  std::string printed;

  bool operator<(const KeptNumber& other) const {
    Arena arena;
    return compare(*parse_printed(printed, arena), *parse_printed(other.printed, arena)) < 0;
  }
};

// Orders most texts without looking at them again.
uint64_t leading_bytes(std::string_view padded) {
  const uint64_t bytes = __builtin_bswap64(load<uint64_t>(padded.data()));
  return padded.size() >= 8 ? bytes : bytes & ~(~uint64_t{0} >> 8 * padded.size());
}

}  // namespace

class Description::Summary {
 public:
  void add(std::span<std::string_view> values, const Description& parsers, Arena& arena) {
    const size_t count = values.size();
    if (!may_be_numbers_ || !add_numbers(values, parsers.numbers_, arena)) {
      may_be_numbers_ = false;
      const Spelling& spelling = parsers.numbers_.spelling();
      const auto is_missing = [&](std::string_view value) {
        return (value.size() <= 4 || !spelling.missing.empty()) && spelling.means_missing(value);
      };
      values = {values.begin(), std::remove_if(values.begin(), values.end(), is_missing)};
    }
    missing_ += count - values.size();
    if (values.empty()) return;
    may_be_dates_ = may_be_dates_ && add_dates(values, parsers.dates_);
    add_texts(values);
  }

  void merge(const Summary& other) {
    missing_ += other.missing_;
    may_be_numbers_ &= other.may_be_numbers_;
    may_be_dates_ &= other.may_be_dates_;
    has_fractions_ |= other.has_fractions_;
    numbers_.include(other.numbers_);
    dates_.include(other.dates_);
    texts_.include(other.texts_);
  }

  std::vector<std::string> cells(const Spelling& spelling) const {
    const std::string missing = std::to_string(missing_);
    if (!texts_.least) return {"text", missing, "", ""};
    if (may_be_dates_ && (!may_be_numbers_ || !spelling.date_format.empty())) {
      return {"date", missing, dates_.least->second, dates_.greatest->second};
    }
    if (!may_be_numbers_) return {"text", missing, *texts_.least, *texts_.greatest};
    const auto spell = [&](KeptNumber number) {
      std::ranges::replace(number.printed, '.', spelling.point());
      return number.printed;
    };
    return {has_fractions_ ? "decimal" : "integer", missing, spell(*numbers_.least),
            spell(*numbers_.greatest)};
  }

 private:
  // Where all are numbers, this also takes the missing ones out of `values`.
  bool add_numbers(std::span<std::string_view>& values, const NumberParser& parser, Arena& arena) {
    Number numbers[Rows::max_size];
    if (parser.parse(values, arena, numbers) < values.size()) return false;
    size_t present = 0;
    for (size_t at = 0; at < values.size(); ++at) {
      values[present] = values[at];
      numbers[present] = numbers[at];
      present += !numbers[at].is_missing();
    }
    values = values.first(present);
    if (present == 0) return true;
    Number least = numbers[0];
    Number greatest = numbers[0];
    for (const Number number : std::span(numbers, present)) {
      has_fractions_ |= number.exponent() < 0 || number.is_infinite();
      if (compare(number, least) < 0) least = number;
      if (compare(number, greatest) > 0) greatest = number;
    }
    if (is_within_small_range(least) && is_within_small_range(greatest)) return true;
    numbers_.include({to_string(least)});
    numbers_.include({to_string(greatest)});
    if (least.is_small() && greatest.is_small()) {
      if (small_least_.is_missing() || compare(least, small_least_) < 0) small_least_ = least;
      if (small_greatest_.is_missing() || compare(greatest, small_greatest_) > 0) small_greatest_ = greatest;
    }
    return true;
  }

  bool is_within_small_range(Number number) const {
    return !small_least_.is_missing() && compare(number, small_least_) >= 0 &&
           compare(number, small_greatest_) <= 0;
  }

  bool add_dates(std::span<const std::string_view> values, const DateParser& parser) {
    Range<std::pair<Date, std::string_view>> batch;
    for (const std::string_view value : values) {
      Date date{};
      if (!parser.parse(value, date)) return false;
      batch.include({date, value});
    }
    dates_.include(std::pair<Date, std::string>(*batch.least));
    dates_.include(std::pair<Date, std::string>(*batch.greatest));
    return true;
  }

  void add_texts(std::span<const std::string_view> values) {
    for (const std::string_view value : values) {
      const uint64_t lead = leading_bytes(value);
      // A short text is all in its lead, but for NUL bytes, which its size tells from padding.
      const bool may_be_least =
          lead < least_lead_ || (lead == least_lead_ &&
                                 (!texts_.least || value.size() > 8 || value.size() != texts_.least->size()));
      const bool may_be_greatest =
          lead > greatest_lead_ || (lead == greatest_lead_ && (!texts_.greatest || value.size() > 8 ||
                                                               value.size() != texts_.greatest->size()));
      if (may_be_least && (!texts_.least || value < *texts_.least)) {
        texts_.least = value;
        least_lead_ = lead;
      }
      if (may_be_greatest && (!texts_.greatest || value > *texts_.greatest)) {
        texts_.greatest = value;
        greatest_lead_ = lead;
      }
    }
  }

  uint64_t missing_ = 0;
  bool may_be_numbers_ = true;
  bool may_be_dates_ = true;
  bool has_fractions_ = false;
  Range<KeptNumber> numbers_;
  // A part of that range which needs no storage, so that most batches print nothing.
  Number small_least_ = Number::missing();
  Number small_greatest_ = Number::missing();
  // Equal instants are ordered by their spelling, so that no thread's luck picks one.
  Range<std::pair<Date, std::string>> dates_;
  Range<std::string> texts_;
  uint64_t least_lead_ = UINT64_MAX;
  uint64_t greatest_lead_ = 0;
};

Description::Description(std::vector<ChosenColumn> columns, const Spelling& spelling, unsigned threads)
    : columns_(std::move(columns)), numbers_(spelling), dates_(spelling), by_thread_(threads) {}

Description::~Description() = default;

Job Description::job() {
  Job job;
  job.demand.valued = numbers_of(columns_);
  job.make_step = [this](unsigned thread) {
    std::vector<Summary>& summaries = by_thread_[thread];
    summaries.resize(columns_.size());
    return [this, &summaries](Rows& rows, Selection selection, Parcel&) {
      std::string_view values[Rows::max_size];
      for (size_t index = 0; index < columns_.size(); ++index) {
        rows.values(columns_[index].column, selection, values);
        summaries[index].add({values, selection.size()}, *this, rows.arena());
      }
    };
  };
  return job;
}

std::vector<std::string> Description::row(size_t index) {
  Summary total;
  for (const std::vector<Summary>& summaries : by_thread_) {
    if (!summaries.empty()) total.merge(summaries[index]);
  }
  std::vector<std::string> cells = total.cells(numbers_.spelling());
  cells.insert(cells.begin(), {std::to_string(columns_[index].column + 1), columns_[index].name});
  return cells;
}

}  // namespace fanfold
