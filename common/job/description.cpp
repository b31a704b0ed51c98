#include "job/description.h"

#include <algorithm>
#include <optional>

#include "base/bytes.h"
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

// The first 15 bytes and then the size, up to 16. That orders all texts but long ones which start alike.
UInt128 order_key(std::string_view padded) {
  const size_t size = std::min<size_t>(padded.size(), 16);
  const auto words = std::bit_cast<Words>(load<Bytes>(padded.data()) & first_bytes(size));
  return static_cast<UInt128>(__builtin_bswap64(words[0])) << 64 |
         (__builtin_bswap64(words[1]) & ~uint64_t{0xFF}) | size;
}

bool is_whole_text(UInt128 key) { return (key & 16) == 0; }

struct NumberRange {
  Number least = Number::missing();
  Number greatest = Number::missing();
  size_t missing = 0;
  bool has_fractions = false;
};

NumberRange range_of_any(std::span<const Number> numbers) {
  NumberRange range;
  for (const Number number : numbers) {
    range.missing += number.is_missing();
    if (number.is_missing()) continue;
    range.has_fractions |= number.exponent() < 0 || number.is_infinite();
    if (range.least.is_missing() || compare(number, range.least) < 0) range.least = number;
    if (range.greatest.is_missing() || compare(number, range.greatest) > 0) range.greatest = number;
  }
  return range;
}

// Most columns keep to one exponent, and then their coefficients tell.
NumberRange range_of(std::span<const Number> numbers) {
  const auto first = std::ranges::find_if(numbers, &Number::is_small);
  if (first == numbers.end()) return range_of_any(numbers);
  const int32_t exponent = first->exponent();
  const int64_t stand_in = first->coefficient();
  int64_t least = stand_in, greatest = stand_in;
  size_t missing = 0, alike = 0;
  for (const Number number : numbers) {
    const int64_t coefficient = number.coefficient() | (stand_in & -int64_t{number.is_missing()});
    least = std::min(least, coefficient);
    greatest = std::max(greatest, coefficient);
    missing += number.is_missing();
    const bool is_small = number.is_small(), has_exponent = number.exponent() == exponent;
    alike += is_small & has_exponent;
  }
  if (missing + alike < numbers.size()) return range_of_any(numbers);
  return {Number(least, exponent), Number(greatest, exponent), missing, exponent < 0};
}

// With no branch on the outcome.
template <class Unwanted>
void take_out(std::span<std::string_view>& values, Unwanted is_unwanted) {
  size_t kept = 0;
  for (size_t at = 0; at < values.size(); ++at) {
    const bool unwanted = is_unwanted(at);
    values[kept] = values[at];
    kept += !unwanted;
  }
  values = values.first(kept);
}

}  // namespace

class Description::Summary {
 public:
  void add(std::span<std::string_view> values, const Description& parsers, Arena& arena) {
    const size_t count = values.size();
    if (!may_be_numbers_ || !add_numbers(values, parsers.numbers_, arena)) {
      may_be_numbers_ = false;
      const Spelling& spelling = parsers.numbers_.spelling();
      const bool is_usual = spelling.missing.empty();
      take_out(values, [&](size_t at) {
        return !is_usual || (*values[at].data() | 0x20) == 'n' ? spelling.means_missing(values[at])
                                                               : values[at].empty();
      });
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
    const auto [least, greatest, missing, has_fractions] = range_of({numbers, values.size()});
    if (missing > 0) take_out(values, [&](size_t at) { return numbers[at].is_missing(); });
    if (values.empty()) return true;
    has_fractions_ |= has_fractions;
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
    Date dates[Rows::max_size];
    if (parser.parse(values, dates) < values.size()) return false;
    Range<std::pair<Date, std::string_view>> batch;
    for (size_t at = 0; at < values.size(); ++at) batch.include({dates[at], values[at]});
    dates_.include(std::pair<Date, std::string>(*batch.least));
    dates_.include(std::pair<Date, std::string>(*batch.greatest));
    return true;
  }

  void add_texts(std::span<const std::string_view> values) {
    if (!texts_.least) {
      texts_.include(std::string(values[0]));
      least_key_ = greatest_key_ = order_key(values[0]);
    }
    std::string_view least = *texts_.least, greatest = *texts_.greatest;
    // The keys from `low` to `high` are of texts that lie within the range.
    UInt128 low = least_key_ + !is_whole_text(least_key_),
            high = greatest_key_ - !is_whole_text(greatest_key_);
    for (const std::string_view value : values) {
      const UInt128 key = order_key(value);
      if (key < low && (key < least_key_ || value < least)) [[unlikely]] {
        least = value;
        least_key_ = key;
        low = key + !is_whole_text(key);
      }
      if (key > high && (key > greatest_key_ || value > greatest)) [[unlikely]] {
        greatest = value;
        greatest_key_ = key;
        high = key - !is_whole_text(key);
      }
    }
    if (least.data() != texts_.least->data()) texts_.least = least;
    if (greatest.data() != texts_.greatest->data()) texts_.greatest = greatest;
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
  UInt128 least_key_ = 0;
  UInt128 greatest_key_ = 0;
};

Description::Description(std::vector<ChosenColumn> columns, const Spelling& spelling, unsigned threads)
    : columns_(std::move(columns)), numbers_(spelling), dates_(spelling), by_thread_(threads) {}

Description::~Description() = default;

Job Description::job() {
  Job job;
  job.demand.valued = numbers_of(columns_);
  job.memory_for_each_thread = columns_.size() * sizeof(Summary);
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
