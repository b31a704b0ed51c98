#pragma once

#include <optional>
#include <string>
#include <vector>

#include "job/derivation.h"
#include "job/table.h"
#include "keyed/key_codec.h"

namespace fanfold {

// States store these numbers.
enum class Function : uint8_t { count, sum, mean, min, max, distinct, first, last };
inline constexpr std::string_view function_names[] = {"count", "sum",      "mean",  "min",
                                                      "max",   "distinct", "first", "last"};

// What an aggregation was asked, in the words of the command line.
struct Request {
  struct Aggregate {
    Function function;
    std::string list;
  };

  std::vector<std::string> key_lists;
  std::vector<Aggregate> aggregates;
  std::optional<std::string> weight;
  Folding folding;
  Spelling spelling;
  std::string conditions;  // the other options that bear on the result, as text
};

// All that it takes to merge and print an aggregation, without its input.
struct Query {
  struct Measure {
    Function function;
    std::string source;  // the column's label
    std::string name;
  };

  std::vector<std::string> key_names;
  std::vector<Measure> measures;
  Folding folding;
  bool is_weighted = false;
  bool decimal_comma = false;
  bool dates_are_numbers = false;  // as --date-format spells them
  bool has_names = false;
  char separator = ',';
  // The query as options, as they were given and with the names of the columns that they meant. An input
  // without a header leaves the second empty.
  std::string as_given;
  std::string as_meant;

  char point() const { return decimal_comma ? ',' : '.'; }
  size_t count_of(Function function) const;
  bool has_orders() const { return count_of(Function::first) + count_of(Function::last) > 0; }
  const std::string& description() const { return as_meant.empty() ? as_given : as_meant; }
  bool asks_the_same(const Query& other) const;
  // With its line end; empty if there is none.
  std::string header_row(char out_separator) const;
};

// What a thread needs, at most, to read and hold one aggregate.
inline constexpr size_t memory_for_each_measure = 1000;

// A query, and the columns of one table that it reads.
struct BoundQuery {
  Query query;
  std::vector<size_t> key_columns;
  std::vector<size_t> measure_columns;  // for each measure; 0 for a count
  std::optional<size_t> weight_column;
  Spelling spelling;
  size_t number_like_date_size;  // of a date that could be taken for a number

  BoundQuery(const Request& request, const Table& table, const Derivation& derivation);
  std::vector<size_t> columns_read() const;
};

}  // namespace fanfold
