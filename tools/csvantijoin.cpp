#include <fmt/core.h>

#include <algorithm>

#include "base/counters.h"
#include "base/error.h"
#include "cli/csv_tool.h"
#include "cli/run.h"
#include "io/path.h"
#include "keyed/key_file.h"
#include "keyed/sieve.h"

namespace fanfold {
namespace {

Usage usage() {
  return {
      "csvantijoin", "-k LIST [OPTION...] KEYFILE [FILE...]",
      "Write the rows of CSV files whose key is not in KEYFILE. Either may be larger than memory.",
      "  csvantijoin -k id exclude.csv huge.csv > kept.csv\n"
      "  csvantijoin -k email -i --bare-keys opted-out.txt users.csv\n"
      "  csvantijoin --semi -k user -K id --rest others.csv members.csv clicks.csv\n",
      with_csv_options({key_option,
                        {"K,key-columns", "LIST", "KEYFILE's key columns (default: those of the same names)"},
                        {"bare-keys", "", "KEYFILE has no header"},
                        {"semi", "", "write the rows whose key is in KEYFILE"},
                        {"rest", "FILE", "write the other rows to FILE"},
                        ignore_case_option,
                        numeric_option,
                        where_option,
                        columns_option,
                        exclude_option,
                        add_option,
                        {"keys-delimiter", "C", "KEYFILE's separator"},
                        {"keys-encoding", "NAME", "KEYFILE's encoding (default: that of --encoding)"},
                        {"keys-skip", "N", "drop the first N lines of KEYFILE"}})};
}

Input key_input(const Arguments& arguments, CsvTool& tool, size_t key_width) {
  const Input& data = tool.table().input();
  Input input;
  input.files = {arguments.operands()[0]};
  input.encoding = arguments.value("keys-encoding").value_or(data.encoding);
  input.reading = data.reading;
  input.reading.separator = separator_from(arguments, "keys-delimiter");
  // Or else a list of numbers such as 1,5 would be two columns.
  if (tool.spelling().decimal_comma && !data.reading.has_header && !input.reading.separator)
    input.reading.separator = tool.table().dialect().separator();
  input.reading.skip = arguments.number("keys-skip");
  if (arguments.has("bare-keys")) {
    input.reading.has_header = false;
    if (key_width == 1 && !arguments.has("key-columns") && !input.reading.separator)
      input.reading.separator = '\n';
  }
  return input;
}

void read_key_file(const Arguments& arguments, CsvTool& tool, const std::vector<ChosenColumn>& key,
                   Sieve& sieve) {
  const uint64_t bytes_before = counters.bytes_read;
  const auto read = [&] {
    Table key_file(key_input(arguments, tool, key.size()), tool.resources());
    const std::vector<size_t> columns = find_key_columns(key_file, arguments.values("key-columns"),
                                                         tool.table(), key, arguments.has("bare-keys"));
    if (!columns.empty()) sieve.read_keys(key_file, columns);
  };
  try {
    read();
  } catch (const UsageError& error) {
    throw UsageError(error.what(), hint_for_key_file(error.hint()));
  } catch (const Error& error) {
    throw Error(error.what(), hint_for_key_file(error.hint()));
  }
  const std::string name = shown_input(arguments.operands()[0]);
  for (const std::string& notice : take_notices())
    add_notice(notice.starts_with(name) ? notice : fmt::format("{}: {}", name, notice));
  // Progress and statistics are about the FILEs.
  counters.bytes_read = bytes_before;
  counters.rows_read = counters.rows_skipped = 0;
}

void csvantijoin(const Arguments& arguments) {
  const std::vector<std::string>& operands = arguments.operands();
  if (!arguments.has("key") || operands.empty())
    throw UsageError("-k LIST and a KEYFILE are needed", "csvantijoin --help shows examples");
  refuse_overwriting(arguments, {operands[0]}, false);
  Input input = input_from(arguments, {operands.begin() + 1, operands.end()});
  if (operands[0] == "-" &&
      (std::ranges::count(input.files, "-") > 0 || arguments.value("files-from") == "-"))
    throw UsageError("standard input can be read only once");
  CsvTool tool(arguments, std::move(input));
  const std::vector<ChosenColumn> key = choose_columns(arguments.values("key"), tool.header());
  const Projection projection = tool.projection();
  Sieve sieve(false, folding_from(arguments), tool.spelling(), Budget::of(tool.resources()),
              tool.resources().tmpdir);
  read_key_file(arguments, tool, key, sieve);

  TableOutput output = tool.open_output(projection.header_row());
  std::optional<TableOutput> rest;
  if (const auto path = arguments.value("rest")) {
    Destination destination = tool.destination();
    destination.path = path;
    destination.is_sink = destination.aligned = false;
    rest.emplace(tool.open_output(projection.header_row(), destination));
  }
  Sieve::Outputs outputs{&output, rest ? &*rest : nullptr};
  if (arguments.has("semi")) std::swap(outputs.unknown, outputs.known);
  tool.run(sieve.job(projection, numbers_of(key), outputs));
  sieve.finish();
  if (rest) rest->finish();
  output.finish();
}

}  // namespace
}  // namespace fanfold

int main(int argc, char** argv) {
  return fanfold::run_tool(fanfold::usage(), argc, argv, fanfold::csvantijoin);
}
