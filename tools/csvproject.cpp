#include "cli/csv_tool.h"
#include "cli/run.h"
#include "job/description.h"
#include "job/layout_table.h"

namespace fanfold {
namespace {

Usage usage() {
  return {"csvproject", "[OPTION...] [FILE...]",
          "Write the chosen columns of CSV or fixed-width files, under one header.",
          "  csvproject --list people.csv\n"
          "  csvproject -c id,age=AGEP,10-12 people-*.csv\n"
          "  csvproject -x /^PWGTP/ -a 'monthly=PINCP / 12' -o slim.csv.gz people.csv\n"
          "  csvproject --describe --table unknown.csv\n"
          "  csvproject --skip 1 --fixed wban=1-5,month=7-12,max=16-20 daily.txt\n",
          with_csv_options({columns_option,
                            exclude_option,
                            add_option,
                            {"trim", "", "write values, without spaces or quotes that are not needed"},
                            {"l,list", "", "print each column's position and name"},
                            {"describe", "", "print each column's type, missing cells and range"},
                            {"fixed", "NAME=FROM-TO,...", "read fixed-width lines; places count from 1"},
                            {"layout", "FILE", "the same, by a table of column, start and length"},
                            {"layout-base", "0|1", "what the starts of --layout count from"},
                            {"bytes", "", "fixed-width places count bytes, not characters"}})};
}

void use_fixed_width(const Arguments& arguments, Input& input) {
  const std::optional<std::string> layout = arguments.value("layout");
  arguments.refuse_together(layout ? "layout" : "fixed", {"delimiter", "quote"});
  if (layout) refuse_overwriting(arguments, {*layout}, false);
  input.fixed.emplace(layout ? read_layout_table(*layout, arguments.number("layout-base", 0, 1))
                             : parse_fixed_fields(arguments.values("fixed")),
                      arguments.has("bytes"), input.reading.keep_spaces);
  input.reading.separator = '\n';
  input.reading.quote = std::nullopt;
  input.reading.has_header = false;
}

// Layouts often have several fillers, which do no harm unless they are written.
void refuse_fields_of_one_name(std::vector<ChosenColumn> written) {
  for (ChosenColumn& column : written) column.renamed = !column.name.empty();
  refuse_name_clashes(written);
}

// A row about each chosen column: its description, or just the position and the name from that.
void write_about_columns(CsvTool& tool, bool describes) {
  std::vector<ChosenColumn> columns = tool.projection().columns();
  if (tool.header().absent()) columns.clear();
  const CellWriter cells(tool.out_separator(), 2);
  Buffer header;
  if (describes) cells.append_row(header, {"position", "name", "type", "missing", "min", "max"});
  TableOutput output = tool.open_output(header.view());
  const size_t count = columns.size();
  Description description(std::move(columns), tool.spelling(), tool.resources().threads);
  Job job = description.job();
  // A text column's least and greatest values may each be as long as a row.
  job.memory_for_each_thread += 2 * tool.resources().row_limit();
  if (describes) tool.run(std::move(job));
  for (size_t index = 0; index < count; ++index) {
    std::vector<std::string> row = description.row(index);
    if (!describes) row.resize(2);
    Buffer text;
    cells.append_row(text, row);
    output.write(text.view(), 1);
  }
  output.finish();
}

void csvproject(const Arguments& arguments) {
  arguments.refuse_together("fixed", {"layout"});
  arguments.refuse_together("list", {"describe", "sink"});
  arguments.require_with("layout-base", {"layout"});
  arguments.require_with("bytes", {"fixed", "layout"});
  Input input = input_from(arguments, arguments.operands());
  if (arguments.has("fixed") || arguments.has("layout")) use_fixed_width(arguments, input);
  input.reading.header_only = arguments.has("list");

  CsvTool tool(arguments, std::move(input));
  if (arguments.has("list") || arguments.has("describe"))
    return write_about_columns(tool, arguments.has("describe"));
  if (tool.table().input().fixed) refuse_fields_of_one_name(tool.projection().columns());
  tool.write_projection();
}

}  // namespace
}  // namespace fanfold

int main(int argc, char** argv) {
  return fanfold::run_tool(fanfold::usage(), argc, argv, fanfold::csvproject);
}
