#include "keyed/query.h"

#include <fmt/core.h>

#include <algorithm>
#include <ctime>
#include <unordered_map>

#include "base/error.h"
#include "table/cell_writer.h"
#include "table/column_list.h"
#include "table/plain_row.h"

namespace fanfold {
namespace {

std::string_view name_of(Function function) { return function_names[static_cast<size_t>(function)]; }

// Without a header to look in, each item of a list is taken for a name.
std::vector<ChosenColumn> measured_columns(const std::string& list, const Header& header) {
  std::vector<ChosenColumn> columns = choose_columns({list}, header, Renaming::allowed);
  const std::vector<std::string> items = header.absent() ? split_list(list) : std::vector<std::string>();
  for (size_t index = 0; index < columns.size(); ++index) {
    ChosenColumn& chosen = columns[index];
    if (!chosen.renamed) chosen.name = index < items.size() ? items[index] : header.label(chosen.column);
  }
  return columns;
}

void refuse_clashes(const Query& query) {
  std::vector<ChosenColumn> output;
  for (const std::string& name : query.key_names) output.push_back({0, name});
  for (const Query::Measure& measure : query.measures) output.push_back({0, measure.name, true});
  if (output.size() > max_columns) throw UsageError("the output would have more than 100,000 columns");
  refuse_name_clashes(output);
}

// As those of %d%m%Y or %m.%Y are.
std::optional<size_t> size_of_number_like_dates(const Spelling& spelling) {
  if (spelling.date_format.empty()) return std::nullopt;
  std::tm widest{};
  widest.tm_year = 100;
  widest.tm_yday = 300;
  widest.tm_mon = widest.tm_mday = widest.tm_hour = widest.tm_min = widest.tm_sec = 11;
  char text[64];
  const size_t size = std::strftime(text, sizeof text, spelling.date_format.c_str(), &widest);
  Arena arena;
  Number number;
  return size > 0 && NumberParser(spelling).parse(arena.copy({text, size}), arena, number)
             ? std::optional(size)
             : std::nullopt;
}

std::string spell(const Request& request) {
  std::string text;
  for (const std::string& list : request.key_lists) text += " -k " + quoted(list);
  for (const Request::Aggregate& aggregate : request.aggregates) {
    text += fmt::format(" --{}", name_of(aggregate.function));
    if (aggregate.function != Function::count) text += ' ' + quoted(aggregate.list);
  }
  if (request.weight) text += " --weight " + quoted(*request.weight);
  return "csvfanin" + text + request.conditions;
}

}  // namespace

size_t Query::count_of(Function function) const {
  return std::ranges::count(measures, function, &Measure::function);
}

bool Query::asks_the_same(const Query& other) const {
  return as_meant.empty() || other.as_meant.empty() ? as_given == other.as_given : as_meant == other.as_meant;
}

std::string Query::header_row(char out_separator) const {
  if (!has_names) return {};
  std::vector<std::string> names = key_names;
  for (const Measure& measure : measures) names.push_back(measure.name);
  Buffer row;
  CellWriter(out_separator, names.size()).append_row(row, names);
  return std::string(row.view());
}

BoundQuery::BoundQuery(const Request& request, const Table& table, const Derivation& derivation)
    : spelling(request.spelling) {
  const Header& header = derivation.header();
  key_columns = numbers_of(choose_columns(request.key_lists, header));
  std::unordered_map<std::string, size_t> uses;
  for (const std::string& name : header.names()) ++uses[loose_name(name)];
  const auto meaning = [&](size_t column) {
    const std::string name = loose_name(header.label(column));
    return uses[name] > 1 ? fmt::format("{} at {}", name, column + 1) : name;
  };
  Request meant = request;
  meant.key_lists.clear();
  meant.aggregates.clear();
  for (const size_t column : key_columns) {
    query.key_names.push_back(header.name(column));
    meant.key_lists.push_back(meaning(column));
  }
  for (const auto& [function, list] : request.aggregates) {
    if (function == Function::count) {
      query.measures.push_back({function, "", "count"});
      measure_columns.push_back(0);
      meant.aggregates.push_back({function, ""});
      continue;
    }
    for (const ChosenColumn& chosen : measured_columns(list, header)) {
      const std::string name =
          chosen.renamed ? chosen.name : fmt::format("{}_{}", name_of(function), chosen.name);
      query.measures.push_back({function, header.label(chosen.column), name});
      measure_columns.push_back(chosen.column);
      meant.aggregates.push_back({function, (chosen.renamed ? name + '=' : "") + meaning(chosen.column)});
    }
  }
  if (request.weight) {
    const std::vector<ChosenColumn> chosen = choose_columns({*request.weight}, header);
    if (chosen.size() != 1) throw UsageError("--weight takes one column");
    weight_column = chosen[0].column;
    meant.weight = meaning(*weight_column);
  }
  std::vector<size_t> condition_columns;
  derivation.add_columns_read(condition_columns);
  if (!condition_columns.empty()) meant.conditions += ", reading";
  for (const size_t column : condition_columns) meant.conditions += ' ' + quoted(meaning(column));
  if (!header.absent()) refuse_clashes(query);
  if (query.measures.size() > table.resources().memory / 4 / memory_for_each_measure)
    throw UsageError(fmt::format("{} aggregates need more --memory", query.measures.size()));

  query.folding = request.folding;
  query.is_weighted = request.weight.has_value();
  query.decimal_comma = spelling.decimal_comma;
  const std::optional<size_t> date_size = size_of_number_like_dates(spelling);
  query.dates_are_numbers = date_size.has_value();
  number_like_date_size = date_size.value_or(std::size("20240131") - 1);
  // An empty input still has its one row without a key, and the names of that row are known.
  const Input& input = table.input();
  query.has_names = header.absent() ? key_columns.empty() && input.reading.has_header : table.has_names();
  query.separator = table.default_out_separator();
  query.as_given = spell(request);
  if (!header.absent()) query.as_meant = spell(meant);
}

std::vector<size_t> BoundQuery::columns_read() const {
  std::vector<size_t> columns = key_columns;
  for (size_t index = 0; index < measure_columns.size(); ++index) {
    if (query.measures[index].function != Function::count) columns.push_back(measure_columns[index]);
  }
  if (weight_column) columns.push_back(*weight_column);
  return columns;
}

}  // namespace fanfold
