#include <fmt/core.h>

#include "base/error.h"
#include "base/machine.h"
#include "cli/run.h"
#include "files/construct.h"
#include "files/list.h"
#include "files/share.h"
#include "files/split.h"
#include "files/walk.h"
#include "io/path.h"

namespace fanfold {
namespace {

Usage usage() {
  return {"mkfilelist",
          "[OPTION...] [DIR...]",
          "List the files below each DIR once, sorted, and share the list out among jobs.",
          "  mkfilelist data -g '*.txt' -o txt-files\n"
          "  mkfilelist -T txt-files --part 3/16 --by size\n"
          "  mkfilelist -T txt-files --split 16 -o shares\n"
          "  mkfilelist --construct 'data/{1998..2007}{01..12}hpd.txt' --missing\n"
          "  mkfilelist data -e '^2007.*\\.txt$' --pairs results\n",
          {{"Finding",
            {{"e,regex", "RE", "only files whose path below DIR matches RE"},
             {"g,glob", "G", "only files whose name matches G"},
             {"exclude", "G", "leave out the files and folders that match G"},
             {"hidden", "", "include names that start with a dot"},
             {"max-depth", "N", "go at most N levels down; 1 is DIR's own files"},
             {"construct", "PATTERN", "scan nothing: try the names built from {1..9} and {a,b}"},
             {"missing", "", "list the built names that do not exist"},
             {"T,files-from", "LIST", "start from the names in LIST (- is standard input)"},
             {"j,threads", "N", "use at most N threads"}}},
           {"Sharing",
            {{"part", "I/N", "print only the I-th of N shares"},
             {"split", "N", "write N shares as 1 to N in the folder given by -o"},
             {"by", "HOW", "share by block (the default), cyclic or size"}}},
           {"Writing",
            {{"sort", "ORDER", "name, natural, size (largest first) or none"},
             {"relative", "", "start paths with DIR as given, not from the root"},
             {"pairs", "OUTDIR", "follow each path with a tab and OUTDIR/PATH.out"},
             {"0,null", "", "names in lists, read or written, end in NUL"},
             {"o,output", "FILE", "replace FILE in one step, unless the list is the same"}}}}};
}

// `names` are in the order of the enumeration.
template <class Choice>
Choice choice(const Arguments& arguments, std::string_view option, Choice usual,
              std::initializer_list<std::string_view> names) {
  const std::optional<std::string> given = arguments.value(option);
  if (!given) return usual;
  std::string all;
  for (const std::string_view& name : names) {
    if (name == *given) return static_cast<Choice>(&name - names.begin());
    all += fmt::format("{}{}", all.empty() ? "" : &name + 1 == names.end() ? " or " : ", ", name);
  }
  throw UsageError(fmt::format("--{} takes {}, not {}", option, all, excerpt(*given)));
}

void check_combinations(const Arguments& arguments) {
  arguments.refuse_together("construct", {"files-from", "max-depth"});
  arguments.refuse_together("files-from", {"max-depth", "relative"});
  arguments.refuse_together("split", {"part"});
  arguments.require_with("missing", {"construct"});
  arguments.require_with("split", {"output"});
  arguments.require_with("by", {"part", "split"});
  const size_t folders = arguments.has("files-from") && arguments.has("pairs") ? 1 : 0;
  if (arguments.operands().size() > folders && (arguments.has("construct") || arguments.has("files-from"))) {
    throw UsageError(
        "no DIR goes with --construct or --files-from: " + excerpt(arguments.operands()[folders]),
        arguments.has("construct") ? "quote the pattern, so that the shell leaves it alone" : "");
  }
  if (const auto output = arguments.value("output");
      arguments.has("split") && (output == "-" || output == "")) {
    throw UsageError("--split needs the name of a folder after -o");
  }
}

NameFilter name_filter(const Arguments& arguments) {
  NameFilter filter{.regexes = {}, .globs = arguments.values("glob"), .excluded = {}};
  for (const std::string& glob : filter.globs) {
    if (glob.find('/') == glob.npos) continue;
    throw UsageError("--glob matches a file's name, which has no slash: " + excerpt(glob),
                     "--regex matches paths");
  }
  for (const std::string& pattern : arguments.values("regex")) filter.regexes.emplace_back(pattern);
  for (const std::string& glob : arguments.values("exclude"))
    filter.excluded.push_back(without_final_slashes(glob));
  return filter;
}

Listing find_files(const Arguments& arguments, const std::string& output, unsigned threads) {
  NameFilter filter = name_filter(arguments);
  const bool relative = arguments.has("relative");
  if (const auto list = arguments.value("files-from")) {
    const std::string folder = arguments.operands().empty() ? "." : arguments.operands()[0];
    return choose(read_file_list(*list, arguments.has("null")), filter,
                  arguments.has("pairs") ? physical_path_to_be(folder) : "/");
  }
  if (arguments.has("construct")) {
    return construct(arguments.values("construct"),
                     {std::move(filter), arguments.has("missing"), relative, threads});
  }
  return walk(arguments.operands().empty() ? std::vector<std::string>{"."} : arguments.operands(),
              {.filter = std::move(filter),
               .hidden = arguments.has("hidden"),
               .relative = relative,
               .max_depth = arguments.number("max-depth", 1).value_or(UINT64_MAX),
               .left_out = {written_path(output)},
               .threads = threads});
}

void make_file_list(const Arguments& arguments) {
  check_combinations(arguments);
  const Order order = choice(arguments, "sort", arguments.has("files-from") ? Order::none : Order::name,
                             {"name", "natural", "size", "none"});
  const Sharing sharing = choice(arguments, "by", Sharing::block, {"block", "cyclic", "size"});
  const bool needs_sizes = order == Order::size || sharing == Sharing::size;
  if (needs_sizes && arguments.has("missing")) throw UsageError("--missing files have no size to go by");
  const Part part = parse_part(arguments.value("part").value_or("1/1"));
  const std::optional<uint64_t> split = arguments.number("split", 1, most_split_lists);
  const ListFormat format{arguments.has("null"), arguments.value("pairs")};
  const std::string output = arguments.value("output").value_or("-");
  constexpr uint64_t most_threads = 256;
  const std::optional<uint64_t> asked_threads = arguments.number("threads", 1);
  const unsigned threads =
      std::min<uint64_t>(asked_threads ? *asked_threads : default_threads(), most_threads);

  Listing listing = find_files(arguments, output, threads);
  Files& files = listing.files;
  if (needs_sizes) measure(files, threads);
  sort_files(files, order);
  format.check(files);
  if (split) return write_split(share_out(files, *split, sharing), *split, format, output);
  if (part.count > 1) {
    std::vector<Files> shares = share_out(files, part.count, sharing);
    files = part.index <= shares.size() ? std::move(shares[part.index - 1]) : Files();
  }
  write_list(files, format, output);
}

}  // namespace
}  // namespace fanfold

int main(int argc, char** argv) {
  return fanfold::run_tool(fanfold::usage(), argc, argv, fanfold::make_file_list);
}
