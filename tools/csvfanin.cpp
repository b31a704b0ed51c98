#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "cli/csv_tool.h"
#include "cli/run.h"
#include "keyed/grouping.h"
#include "keyed/results.h"
#include "keyed/states.h"
#include "table/cell_writer.h"

namespace fanfold {
namespace {

Usage usage() {
  return {"csvfanin", "[-k LIST] [AGGREGATE...] [OPTION...] [FILE...]",
          "Write one row for each key of CSV files, with exact aggregates, sorted by the key.",
          "  csvfanin -k user --count --distinct item -m 256M clicks.csv\n"
          "  csvfanin -w 'wban == \"93808\"' -k date --sum rain=hp hourly.csv\n"
          "  csvfanin -k ST --weight PWGTP --mean PINCP people-*.csv\n"
          "  csvfanin -T files --part 3/16 -k wban --mean hp --partial -o states/3\n"
          "  csvfanin --merge states/*\n",
          with_csv_options({key_option,
                            {"count", "", "count the rows"},
                            {"sum", "LIST", "add up each of these columns; NAME=COLUMN names the result"},
                            {"mean", "LIST", "their means"},
                            {"min", "LIST", "their least numbers or dates"},
                            {"max", "LIST", "their greatest numbers or dates"},
                            {"distinct", "LIST", "how many different values each has"},
                            {"first", "LIST", "their values in the key's first row"},
                            {"last", "LIST", "their values in the key's last row"},
                            {"weight", "COLUMN", "weight --count, --sum and --mean by this column"},
                            ignore_case_option,
                            numeric_option,
                            where_option,
                            add_option,
                            {"partial", "", "write a state to merge later, in place of the result"},
                            {"merge", "", "the FILEs are states: give what one run would have"}})};
}

Request request_from(const Arguments& arguments) {
  Request request{arguments.values("key"),  {}, arguments.value("weight"), folding_from(arguments),
                  spelling_from(arguments), {}};
  for (const Arguments::Given& given : arguments.in_order()) {
    const auto* name = std::ranges::find(function_names, given.name);
    if (name != std::end(function_names))
      request.aggregates.push_back({static_cast<Function>(name - function_names), given.value});
  }
  if (request.key_lists.empty() && request.aggregates.empty())
    throw UsageError("-k LIST or an aggregate such as --count is needed", "csvfanin --help shows examples");
  for (const char* flag : {"ignore-case", "numeric", "decimal-comma", "keep-spaces", "keep-blank"}) {
    if (arguments.has(flag)) request.conditions += fmt::format(" --{}", flag);
  }
  for (const char* option : {"where", "add", "na", "thousands", "date-format"}) {
    for (const std::string& value : arguments.values(option))
      request.conditions += fmt::format(" --{} {}", option, quoted(value));
  }
  return request;
}

// Opened before the work, so that a wrong path is found at once.
class Outlet {
 public:
  Outlet(const Arguments& arguments, const CsvTool& tool, const Query& query)
      : separator_(tool.out_separator()) {
    if (!arguments.has("partial")) {
      table_.emplace(tool.open_output(query.header_row(separator_)));
    } else {
      state_ = open_output(tool.destination().path.value_or("-"), tool.resources().threads);
    }
  }

  void write(const StateHeader& header, const Measures& measures, SortedRuns& runs) {
    if (state_) return write_state(header, measures, runs, *state_);
    write_results(header.query, measures, runs, separator_, *table_);
    table_->finish();
  }

 private:
  char separator_;
  std::optional<TableOutput> table_;
  std::unique_ptr<Output> state_;
};

void aggregate(const Arguments& arguments) {
  const Request request = request_from(arguments);
  CsvTool tool(arguments, input_from(arguments, arguments.operands()));
  const BoundQuery bound(request, tool.table(), tool.derivation());
  StateHeader header{bound.query, {}};
  if (arguments.has("partial")) header.sources = {source_of(tool.table().input())};
  Outlet outlet(arguments, tool, bound.query);

  const Measures measures(bound.query);
  SortedRuns runs(Budget::of(tool.resources()), tool.resources().tmpdir);
  Grouping grouping(bound, tool.header(), measures, runs);
  tool.run(grouping.job());
  grouping.finish();
  outlet.write(header, measures, runs);
}

void merge(const Arguments& arguments) {
  for (const Arguments::Given& given : arguments.in_order()) {
    constexpr std::string_view allowed[] = {"merge",         "partial",     "files-from",  "null",
                                            "output",        "sink",        "table",       "out-delimiter",
                                            "no-header-out", "header-once", "threads",     "memory",
                                            "tmpdir",        "progress",    "no-progress", "stats"};
    if (std::ranges::count(allowed, given.name) == 0)
      throw UsageError(fmt::format("--merge does not go with --{}", given.name),
                       "the states hold the query and its input");
  }
  const Input input = input_from(arguments, arguments.operands());
  refuse_overwriting(arguments, input.files, input.files.size() == 1);
  CsvTool tool(arguments, {});
  States states(input.files, !arguments.has("partial"), tool.resources());
  tool.set_default_out_separator(states.header().query.separator);
  Outlet outlet(arguments, tool, states.header().query);

  const Measures measures(states.header().query);
  SortedRuns runs(Budget::of(tool.resources()), tool.resources().tmpdir);
  {
    const std::optional<Progress> progress = tool.show_progress(input);
    states.read(measures, runs);
  }
  try {
    outlet.write(states.header(), measures, runs);
  } catch (const Malformed&) {
    throw Error("a state is damaged, though its checksums hold");
  }
}

void csvfanin(const Arguments& arguments) {
  arguments.refuse_together("partial", {"sink", "table", "header-once", "out-delimiter", "no-header-out"});
  arguments.require_with("weight", {"count", "sum", "mean"});
  arguments.has("merge") ? merge(arguments) : aggregate(arguments);
}

}  // namespace
}  // namespace fanfold

int main(int argc, char** argv) { return fanfold::run_tool(fanfold::usage(), argc, argv, fanfold::csvfanin); }
