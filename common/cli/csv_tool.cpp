#include "cli/csv_tool.h"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <exception>
#include <filesystem>
#include <optional>

#include "base/error.h"
#include "io/file.h"
#include "io/path.h"

namespace fanfold {
namespace {

std::optional<struct stat> regular_file(const std::string& path, int standard_descriptor) {
  struct stat status {};
  const bool found = (path == "-" ? fstat(standard_descriptor, &status) : stat(path.c_str(), &status)) == 0;
  return found && S_ISREG(status.st_mode) ? std::optional(status) : std::nullopt;
}

Input checked(const Arguments& arguments, Input input) {
  refuse_overwriting(arguments, input.files, input.files.size() == 1 && !input.part);
  return input;
}

Derivation::Recipe completed(const Arguments& arguments, Derivation::Recipe recipe) {
  for (std::string& condition : arguments.values("where")) recipe.conditions.push_back(std::move(condition));
  recipe.additions = arguments.values("add");
  return recipe;
}

}  // namespace

void refuse_overwriting(const Arguments& arguments, const std::vector<std::string>& inputs,
                        bool replaceable) {
  std::vector<Arguments::Given> outputs;
  for (const char* option : {"output", "sink", "rest", "rejects"}) {
    if (const auto path = arguments.value(option)) outputs.push_back({option, *path});
  }
  if (!arguments.has("output") && !arguments.has("sink")) outputs.push_back({"", "-"});
  const auto label = [](const Arguments::Given& output) {
    return output.name.empty() ? "standard output" : "--" + output.name;
  };

  for (const Arguments::Given& output : outputs) {
    const std::optional<struct stat> written = regular_file(output.value, STDOUT_FILENO);
    for (const Arguments::Given* other = outputs.data(); other != &output; ++other) {
      const std::optional<struct stat> also_written = regular_file(other->value, STDOUT_FILENO);
      const auto place = [](const std::string& path) {
        std::error_code ignored;
        return std::filesystem::weakly_canonical(std::filesystem::absolute(path, ignored), ignored);
      };
      const bool same = written && also_written
                            ? same_inode(*written, *also_written)
                            : output.value != "/dev/null" && place(output.value) == place(other->value);
      if (same) throw UsageError(fmt::format("{} and {} are the same file", label(*other), label(output)));
    }
    if (!written || (output.name == "output" && replaceable)) continue;
    for (const std::string& input : inputs) {
      const std::optional<struct stat> read = regular_file(input, STDIN_FILENO);
      if (!read || !same_inode(*read, *written)) continue;
      throw UsageError(fmt::format("{} is both an input and {}", shown_input(input), label(output)),
                       "write to another file, or leave this one out of the input");
    }
  }
}

CsvTool::CsvTool(const Arguments& arguments, Input input, Derivation::Recipe recipe)
    : arguments_(arguments),
      spelling_(spelling_from(arguments)),
      destination_(destination_from(arguments)),
      table_(checked(arguments, std::move(input)), resources_from(arguments)),
      derivation_(table_.header(), completed(arguments, std::move(recipe)), spelling_),
      default_out_separator_(table_.default_out_separator()) {}

CsvTool::~CsvTool() {
  if (arguments_.has("stats") && std::uncaught_exceptions() == 0)
    add_notice(statistics(std::chrono::steady_clock::now() - start_));
}

char CsvTool::out_separator() const {
  const char separator = separator_from(arguments_, "out-delimiter").value_or(default_out_separator_);
  if (separator == '"') throw UsageError("the output's separator cannot be its quote");
  return separator;
}

Projection CsvTool::projection() const {
  return {
      table_,
      header(),
      {arguments_.values("columns"), arguments_.values("exclude"), out_separator(), arguments_.has("trim")}};
}

TableOutput CsvTool::open_output(std::string_view header_row, const Destination& destination) const {
  if (arguments_.has("header-once") && destination.start == Destination::Start::header &&
      header_row.empty()) {
    throw Error("--header-once: this first job has no header to write", "--names gives one");
  }
  return {destination, header_row, out_separator(), resources()};
}

std::optional<Progress> CsvTool::show_progress(const Input& input) const {
  const bool asked = arguments_.has("progress");
  if (arguments_.has("no-progress")) return std::nullopt;
  if (!asked && (isatty(STDERR_FILENO) == 0 || (!destination_.path && isatty(STDOUT_FILENO) != 0)))
    return std::nullopt;
  return Progress(input, table_.bytes_counted(), std::chrono::seconds(asked ? 0 : 1));
}

void CsvTool::run(Job job) {
  std::unique_ptr<Output> rejects;
  if (const auto path = arguments_.value("rejects")) {
    rejects = fanfold::open_output(*path);
    rejects->write("file,line,reason,row\n");
  }
  job.rejects = rejects.get();
  job.derivation = &derivation_;
  {
    const std::optional<Progress> progress = show_progress(table_.input());
    run_job(table_, std::move(job));
  }
  if (rejects) rejects->finish();
}

void CsvTool::write_projection() {
  const Projection columns = projection();
  TableOutput output = open_output(columns.header_row());
  Job job = columns.job();
  job.waiting_room = resources().memory / 8;
  output.receive(job);
  run(std::move(job));
  output.finish();
}

}  // namespace fanfold
