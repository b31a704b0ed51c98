#include "base/error.h"
#include "cli/csv_tool.h"
#include "cli/run.h"

namespace fanfold {
namespace {

Usage usage() {
  return {
      "csvfilter", "[OPTION...] EXPR [FILE...]", "Write the rows of CSV files for which a condition holds.",
      "  csvfilter 'AGEP >= 18 && PINCP > 1000' -c SERIALNO,ST,PINCP people-*.csv\n"
      "  csvfilter 'page in (\"cart\", \"pay\") and ts >= 2024-01-31' clicks.csv\n"
      "  csvfilter -v 'name ~ /^test/i' users.csv\n",
      with_csv_options(
          {{"v,invert", "", "write exactly the other rows"}, columns_option, exclude_option, add_option})};
}

void csvfilter(const Arguments& arguments) {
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
