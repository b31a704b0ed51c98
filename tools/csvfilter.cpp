#include "base/error.h"
#include "cli/csv_tool.h"
#include "cli/run.h"
#include "keyed/sieve.h"

namespace fanfold {
namespace {

Usage usage() {
  return {"csvfilter", "[OPTION...] {EXPR | --unique LIST} [FILE...]",
          "Write the rows of CSV files for which a condition holds, or the first row of each key.",
          "  csvfilter 'AGEP >= 18 && PINCP > 1000' -c SERIALNO,ST,PINCP people-*.csv\n"
          "  csvfilter 'page in (\"cart\", \"pay\") and ts >= 2024-01-31' clicks.csv\n"
          "  csvfilter -v 'name ~ /^test/i' users.csv\n"
          "  csvfilter --unique email -i users.csv\n",
          with_csv_options({{"v,invert", "", "write exactly the other rows"},
                            {"unique", "LIST", "write the first row of each key in these columns"},
                            ignore_case_option,
                            numeric_option,
                            columns_option,
                            exclude_option,
                            add_option})};
}

void write_unique(const Arguments& arguments) {
  CsvTool tool(arguments, input_from(arguments, arguments.operands()));
  const std::vector<size_t> key = numbers_of(choose_columns(arguments.values("unique"), tool.header()));
  const Projection projection = tool.projection();
  Sieve sieve(true, folding_from(arguments), tool.spelling(), Budget::of(tool.resources()),
              tool.resources().tmpdir);
  TableOutput output = tool.open_output(projection.header_row());
  Sieve::Outputs outputs;
  (arguments.has("invert") ? outputs.known : outputs.unknown) = &output;
  tool.run(sieve.job(projection, key, outputs));
  sieve.finish();
  output.finish();
}

void csvfilter(const Arguments& arguments) {
  arguments.require_with("ignore-case", {"unique"});
  arguments.require_with("numeric", {"unique"});
  if (arguments.has("unique")) return write_unique(arguments);
  const std::vector<std::string>& operands = arguments.operands();
  if (operands.empty()) throw UsageError("an expression is needed", "csvfilter --help shows examples");
  CsvTool tool(arguments, input_from(arguments, {operands.begin() + 1, operands.end()}),
               {{operands[0]}, arguments.has("invert"), {}});
  tool.write_projection();
}

}  // namespace
}  // namespace fanfold

int main(int argc, char** argv) {
  return fanfold::run_tool(fanfold::usage(), argc, argv, fanfold::csvfilter);
}
