#include "cli/csv_options.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>

#include "base/error.h"
#include "base/letter_case.h"
#include "base/machine.h"
#include "base/text.h"
#include "files/list.h"
#include "table/plain_row.h"

namespace fanfold {
namespace {

// What a thread's blocks and buffers may come to, with a wide margin for the tool's own.
constexpr size_t memory_for_each_thread = 16 << 20;

char single_character(std::string_view option, const std::string& text) {
  if (text == "tab" || text == "\\t") return '\t';
  if (text.size() != 1 || text[0] == '\n' || text[0] == '\r') {
    throw UsageError(
        fmt::format("--{} takes one single-byte character or `tab`, not {}", option, excerpt(text)));
  }
  return text[0];
}

size_t parse_memory(const std::string& text) {
  double amount = 0;
  const auto [end, problem] =
      std::from_chars(text.data(), text.data() + text.size(), amount, std::chars_format::fixed);
  const std::string unit = fold_case(end);
  const size_t power = unit.empty() ? 0 : std::string_view("bkmgt").find(unit[0]);
  const bool has_unit = unit.size() <= 1 || (power > 0 && (unit.substr(1) == "b" || unit.substr(1) == "ib"));
  const double bytes = power <= 4 ? amount * static_cast<double>(uint64_t{1} << 10 * power) : 0;
  if (problem != std::errc() || !has_unit || !(bytes >= least_memory && bytes < 0x1p60)) {
    throw UsageError(
        fmt::format("--memory takes a size from 64M up, such as 512M or 4G, not {}", excerpt(text)));
  }
  return static_cast<size_t>(bytes);
}

std::vector<std::string> files_from(const Arguments& arguments, std::vector<std::string> files) {
  if (const auto list = arguments.value("files-from")) {
    if (!files.empty())
      throw UsageError(fmt::format("--files-from does not go with a FILE such as {}", excerpt(files[0])));
    files = read_file_list(*list, arguments.has("null"));
  } else if (files.empty()) {
    files = {"-"};
  }
  if (std::ranges::count(files, "-") + (arguments.value("files-from") == "-") > 1) {
    throw UsageError("standard input can be read only once");
  }
  return files;
}

bool is_first_job(const Arguments& arguments) {
  if (const auto part = arguments.value("part")) return parse_part(*part).index == 1;
  const char* sequence = std::getenv("PARALLEL_SEQ");
  return sequence == nullptr || *sequence == '\0' || std::string_view(sequence) == "1";
}

}  // namespace

std::vector<OptionGroup> with_csv_options(std::vector<Option> own, Writes writes) {
  std::vector<Option> output = {
      {"D,out-delimiter", "C", "the output's separator (default: the input's, or a comma)"},
      {"N,no-header-out", "", "write no header"},
      {"header-once", "", "write the header only in the first of several jobs"},
      {"rejects", "FILE", "set bad rows aside in FILE, and go on"},
  };
  if (writes == Writes::one_table) {
    output.insert(output.begin(),
                  {{"o,output", "FILE", "write FILE, whole or not at all; .gz and .zst compress"},
                   {"sink", "FILE", "append to a file that concurrent jobs share"},
                   {"table", "", "align the columns, for a person to read"}});
  }
  return {
      {"Main", std::move(own)},
      {"Input",
       {{"T,files-from", "LIST", "read the files that LIST names, one a line"},
        {"0,null", "", "lists of file names end each name with NUL"},
        {"part", "I/N", "read only the I-th of N shares of the input"},
        {"d,delimiter", "C", "the separator (default: , ; tab or |, as the first row has it)"},
        {"quote", "C", "the quote character, or `none`"},
        {"n,no-header", "", "the input has no header"},
        {"names", "A,B,...", "use these column names"},
        {"skip", "N", "drop the first N lines of each file"},
        {"rows", "N", "read only the first N data rows of each file"},
        {"encoding", "NAME", "convert the input from NAME to UTF-8"},
        {"pad", "", "fill short rows with empty cells"},
        {"keep-spaces", "", "spaces around a cell belong to its value"},
        {"keep-blank", "", "blank rows are rows"},
        {"na", "A,B,...", "more spellings of a missing number or date"},
        {"decimal-comma", "", "numbers are written 1,5"},
        {"thousands", "C", "C stands between groups of three digits"},
        {"date-format", "F", "dates are written as F, in the terms of strptime"}}},
      {"Output", std::move(output)},
      {"Resource",
       {{"j,threads", "N", "use at most N threads"},
        {"m,memory", "SIZE", "use at most SIZE of memory, from 64M up"},
        {"tmpdir", "DIR", "where to put what does not fit (default: $TMPDIR)"},
        {"progress", "", "show progress on standard error"},
        {"no-progress", "", "show none, even on a terminal"},
        {"stats", "", "print rows, bytes, time and memory at the end"}}},
  };
}

std::optional<char> separator_from(const Arguments& arguments, std::string_view option) {
  const std::optional<std::string> text = arguments.value(option);
  return text ? std::optional(single_character(option, *text)) : std::nullopt;
}

Input input_from(const Arguments& arguments, std::vector<std::string> files) {
  Input input;
  if (const auto part = arguments.value("part")) input.part = parse_part(*part);
  if (const auto names = arguments.value("names")) input.names = split_list(*names);
  if (input.names && input.names->empty()) throw UsageError("--names gives no names");
  input.rows = arguments.number("rows");
  input.encoding = arguments.value("encoding").value_or("");

  Reading& reading = input.reading;
  reading.separator = separator_from(arguments, "delimiter");
  if (const auto quote = arguments.value("quote")) {
    reading.quote = *quote == "none" ? std::nullopt : std::optional(single_character("quote", *quote));
  }
  if (reading.quote && (reading.quote == reading.separator ||
                        std::string_view(" \t,;|").find(*reading.quote) != std::string_view::npos)) {
    throw UsageError("the quote cannot be a separator or a space");
  }
  reading.has_header = !arguments.has("no-header");
  reading.skip = arguments.number("skip");
  reading.keep_spaces = arguments.has("keep-spaces");
  reading.rules = {arguments.has("pad"), arguments.has("keep-blank")};

  input.from_list = arguments.has("files-from");
  input.files = files_from(arguments, std::move(files));
  return input;
}

Resources resources_from(const Arguments& arguments) {
  Resources resources;
  const std::optional<std::string> memory = arguments.value("memory");
  resources.memory = memory ? parse_memory(*memory) : default_memory();
  const std::optional<uint64_t> threads = arguments.number("threads", 1);
  resources.threads = std::min<uint64_t>(
      {threads ? *threads : default_threads(), resources.memory / memory_for_each_thread, 1024});
  resources.tmpdir = arguments.value("tmpdir").value_or("");
  return resources;
}

Spelling spelling_from(const Arguments& arguments) {
  Spelling spelling;
  for (const std::string& list : arguments.values("na"))
    std::ranges::copy(split_list(list), std::back_inserter(spelling.missing));
  spelling.decimal_comma = arguments.has("decimal-comma");
  spelling.thousands = arguments.value("thousands").value_or("");
  spelling.date_format = arguments.value("date-format").value_or("");
  spelling.check();
  return spelling;
}

Folding folding_from(const Arguments& arguments) {
  return {arguments.has("ignore-case"), arguments.has("numeric")};
}

Destination destination_from(const Arguments& arguments) {
  arguments.refuse_together("sink", {"output", "table", "header-once"});
  arguments.refuse_together("header-once", {"no-header-out"});
  Destination destination;
  destination.is_sink = arguments.has("sink");
  destination.path = arguments.value(destination.is_sink ? "sink" : "output");
  destination.keeps_spaces = arguments.has("keep-spaces");
  destination.aligned = arguments.has("table");
  if (arguments.has("no-header-out")) destination.start = Destination::Start::no_header;
  if (arguments.has("header-once") && !is_first_job(arguments))
    destination.start = Destination::Start::continuation;
  return destination;
}

}  // namespace fanfold
