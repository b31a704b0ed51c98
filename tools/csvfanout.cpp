#include <fmt/core.h>

#include <algorithm>

#include "cli/csv_tool.h"
#include "cli/run.h"
#include "fanout/fan_out.h"
#include "fanout/path_list.h"
#include "fanout/terms.h"
#include "io/path.h"
#include "table/first_row.h"

namespace fanfold {
namespace {

Usage usage() {
  return {"csvfanout", "-k LIST -o DIR [OPTION...] [FILE...]",
          "Write one file for each key, in a folder that appears whole, and print their paths.",
          "  csvfanout -k user -c user,item -o parts --name 'user-%k.csv' clicks.csv > parts.list\n"
          "  csvfanout -k year,month -o by-date --name '%1/%2.csv' sales.csv\n"
          "  csvfanout -k user --buckets 256 -o buckets -q clicks.csv\n"
          "  csvfanout -k user --buckets 256 -o buckets --path-of u0002581\n"
          "  parallel csvfanout -k user -o parts --append -q ::: clicks-*.csv\n",
          with_csv_options(
              {{"k,key", "LIST", "rows that agree in these columns go to one file"},
               {"o,output", "DIR", "the folder, which is replaced whole"},
               {"name", "TEMPLATE", "name files so: %k is the key, %1 its first column, %b the bucket"},
               {"buckets", "N", "share the keys out among N files"},
               {"append", "", "add to DIR, which concurrent jobs may share"},
               {"max-files", "N", "stop if there would be more files (default: 1000000)"},
               {"path-of", "VALUE", "only print this key's path; once for each column"},
               {"q,quiet", "", "do not print the paths"},
               ignore_case_option,
               numeric_option,
               where_option,
               add_option,
               columns_option,
               exclude_option},
              Writes::a_folder)};
}

std::string folder_from(const Arguments& arguments) {
  const std::string folder = arguments.value("output").value_or("");
  if (folder.empty() || folder == "-") throw UsageError("-o must name the folder to write");
  return without_final_slashes(folder);
}

Scheme scheme_from(const Arguments& arguments) {
  const Bucket buckets = arguments.number("buckets", 1, UINT32_MAX).value_or(0);
  return {arguments.value("name").value_or(buckets > 0 ? "part-%b.csv" : "%k.csv"), buckets,
          folding_from(arguments), spelling_from(arguments), arguments.has("keep-spaces")};
}

// Without a header to look at, a range or a pattern may stand for any number of columns.
std::optional<size_t> key_width_from(const Arguments& arguments) {
  size_t width = 0;
  for (const std::string& list : arguments.values("key")) {
    if (list.find_first_of("-/\"") != list.npos) return std::nullopt;
    width += 1 + std::ranges::count(list, ',');
  }
  return width > 0 ? std::optional(width) : std::nullopt;
}

void print_path_of_key(const Arguments& arguments, const Scheme& scheme, PathList& paths) {
  const std::vector<std::string> values = arguments.values("path-of");
  if (const size_t width = key_width_from(arguments).value_or(values.size()); width != values.size()) {
    throw UsageError(fmt::format("--path-of is given once for each column of the key, which has {}", width));
  }
  Labeller labeller(scheme, std::vector<size_t>(values.size()));
  paths.add(Naming(scheme, values.size()).name_of(labeller.label(values)));
  paths.print();
}

void refuse_files_inside(const std::string& folder, const Arguments& arguments, const Input& input) {
  const std::string physical = physical_path_to_be(folder);
  if (const auto rejects = arguments.value("rejects");
      rejects && is_within(physical_path_to_be(follow_links(*rejects)), physical)) {
    throw UsageError(fmt::format("--rejects {} is inside the output folder {}", *rejects, folder));
  }
  if (!physical_path(folder)) return;
  for (const FileShare& share : shares_of(input)) {
    const std::string& file = input.files[share.file];
    if (!is_within(physical_path(file == "-" ? "/proc/self/fd/0" : file).value_or(""), physical)) continue;
    throw UsageError(
        fmt::format("{} is both an input and inside the output folder {}", shown_input(file), folder),
        "give -o another folder");
  }
}

Heading heading_for(const CsvTool& tool, std::string_view header_row) {
  const Destination::Start start = tool.destination().start;
  const char separator = tool.out_separator();
  if (start == Destination::Start::header && !header_row.empty())
    return {take_guarded_first_row(header_row, separator), separator};
  return {"", separator, start != Destination::Start::continuation, tool.destination().keeps_spaces};
}

void csvfanout(const Arguments& arguments) {
  arguments.refuse_together("append", {"header-once"});
  FanOut::Plan plan;
  plan.folder = folder_from(arguments);
  plan.scheme = scheme_from(arguments);
  plan.resources = resources_from(arguments);
  const size_t last_named_column = NameTemplate(plan.scheme.name, plan.scheme.buckets > 0).last_column();
  const bool prints = !arguments.has("quiet") || arguments.has("path-of");
  if (prints && !arguments.has("null") && (plan.folder + plan.scheme.name).find('\n') != std::string::npos)
    throw UsageError("the paths would hold a newline", "-0 ends each with NUL, and -q prints none");
  PathList paths(plan.folder, arguments.has("null") ? '\0' : '\n', plan.resources);
  if (arguments.has("path-of")) return print_path_of_key(arguments, plan.scheme, paths);

  if (!arguments.has("key")) throw UsageError("-k must name the key's columns");
  plan.appends = arguments.has("append");
  plan.most_files = arguments.number("max-files", 1).value_or(1'000'000);
  if (plan.scheme.buckets > plan.most_files) {
    throw UsageError(fmt::format("--buckets asks for more than {} files", plan.most_files),
                     "--max-files raises the limit");
  }
  Input input = input_from(arguments, arguments.operands());
  refuse_files_inside(plan.folder, arguments, input);

  CsvTool tool(arguments, std::move(input));
  const Projection projection = tool.projection();
  plan.key = numbers_of(choose_columns(arguments.values("key"), tool.header()));
  if (tool.header().absent()) plan.key.resize(std::clamp(last_named_column, plan.key.size(), max_columns));
  plan.heading = heading_for(tool, projection.header_row());
  plan.terms = terms_of(plan.scheme, tool.header(), plan.key, projection.columns(), plan.heading,
                        arguments.values("add"));

  FanOut fan_out(std::move(plan));
  tool.run(fan_out.job(projection));
  fan_out.finish([&](std::string_view name) {
    if (prints) paths.add(name);
  });
  try {
    if (prints) paths.print();
  } catch (const Error& error) {
    throw Error(error.what(),
                "only the list of paths failed: the folder is written, and its .manifest has them");
  }
}

}  // namespace
}  // namespace fanfold

int main(int argc, char** argv) {
  return fanfold::run_tool(fanfold::usage(), argc, argv, fanfold::csvfanout);
}
