#include "cli/arguments.h"

// The regex mode slows every start and overflows the stack on a long value.
#define CXXOPTS_NO_REGEX
#include <fmt/core.h>

#include <algorithm>
#include <cxxopts.hpp>

#include "base/error.h"
#include "base/text.h"

namespace fanfold {
namespace {

const OptionGroup general = {"General",
                             {{"h,help", "", "print this help"}, {"version", "", "print the version"}}};

bool has_letter(const Option& option) { return option.names[1] == ','; }
std::string_view long_name(const Option& option) { return option.names.substr(has_letter(option) ? 2 : 0); }

void declare(cxxopts::Options& parser, std::string_view group, const Option& option) {
  parser.add_option(std::string(group), has_letter(option) ? std::string(1, option.names[0]) : "",
                    std::string(long_name(option)), std::string(option.help),
                    option.value.empty() ? cxxopts::value<bool>() : cxxopts::value<std::string>(),
                    std::string(option.value));
}

// The command line with each option as "--name", then its value. Without its regex mode, cxxopts refuses
// glued values such as -d';'.
class Words {
 public:
  Words(const Usage& usage, int argc, const char* const* argv)
      : usage_(usage), next_(argv + 1), end_(argv + argc) {
    while (next_ < end_) {
      const std::string_view word = *next_++;
      if (word == "--") {
        operands.insert(operands.end(), next_, end_);
        break;
      }
      if (word.starts_with("--")) {
        add_long(word.substr(2));
      } else if (word.size() > 1 && word[0] == '-') {
        add_letters(word.substr(1));
      } else {
        operands.emplace_back(word);
      }
    }
  }

  std::vector<std::string> options = {""};
  std::vector<std::string> operands;
  std::vector<const Option*> used;

 private:
  template <class Match>
  const Option& find(std::string_view spelling, Match matches) {
    for (const OptionGroup& group : usage_.groups) {
      if (const auto found = std::ranges::find_if(group.options, matches); found != group.options.end()) {
        return *found;
      }
    }
    const auto found = std::ranges::find_if(general.options, matches);
    if (found != general.options.end()) return *found;
    throw UsageError(fmt::format("unknown option {}", spelling),
                     fmt::format("{} --help lists the options, and -- ends them", usage_.tool));
  }

  void add(const Option& option, std::optional<std::string_view> glued) {
    if (std::ranges::find(used, &option) == used.end()) used.push_back(&option);
    const std::string name = fmt::format("--{}", long_name(option));
    options.push_back(name);
    if (option.value.empty()) {
      if (glued) throw UsageError(name + " takes no value");
    } else {
      if (!glued && next_ == end_) throw UsageError(fmt::format("{} needs a value: {}", name, option.value));
      options.emplace_back(glued ? *glued : *next_++);
    }
  }

  void add_long(std::string_view word) {
    const size_t equals = word.find('=');
    const std::string_view name = word.substr(0, equals);
    add(find(fmt::format("--{}", name), [&](const Option& option) { return long_name(option) == name; }),
        equals == word.npos ? std::nullopt : std::optional(word.substr(equals + 1)));
  }

  void add_letters(std::string_view letters) {
    for (size_t at = 0; at < letters.size(); ++at) {
      const Option& option = find(fmt::format("-{}", letters[at]), [&](const Option& candidate) {
        return has_letter(candidate) && candidate.names[0] == letters[at];
      });
      if (!option.value.empty() && at + 1 < letters.size()) return add(option, letters.substr(at + 1));
      add(option, std::nullopt);
    }
  }

  const Usage& usage_;
  const char* const* next_;
  const char* const* end_;
};

}  // namespace

Arguments::Arguments(const Usage& usage, int argc, const char* const* argv) {
  Words words(usage, argc, argv);
  operands_ = std::move(words.operands);
  // Declaring only the options that were given keeps the start short.
  cxxopts::Options parser{std::string(usage.tool)};
  for (const Option* option : words.used) declare(parser, "", *option);
  std::vector<const char*> pointers(words.options.size());
  std::ranges::transform(words.options, pointers.begin(), &std::string::c_str);
  const cxxopts::ParseResult result = parser.parse(static_cast<int>(pointers.size()), pointers.data());
  for (const cxxopts::KeyValue& option : result.arguments()) given_.push_back({option.key(), option.value()});
}

bool Arguments::has(std::string_view name) const {
  return std::ranges::find(given_, name, &Given::name) != given_.end();
}

std::vector<std::string> Arguments::values(std::string_view name) const {
  std::vector<std::string> found;
  for (const Given& option : given_) {
    if (option.name == name) found.push_back(option.value);
  }
  return found;
}

std::optional<std::string> Arguments::value(std::string_view name) const {
  const std::vector<std::string> found = values(name);
  if (found.empty()) return std::nullopt;
  if (std::ranges::adjacent_find(found, std::not_equal_to()) != found.end()) {
    throw UsageError(fmt::format("--{} is given twice, with different values", name));
  }
  return found[0];
}

std::optional<uint64_t> Arguments::number(std::string_view name, uint64_t least, uint64_t most) const {
  const std::optional<std::string> text = value(name);
  if (!text) return std::nullopt;
  const std::optional<uint64_t> parsed = whole_number<uint64_t>(*text);
  if (!parsed || parsed < least || parsed > most) {
    throw UsageError(fmt::format("--{} takes a whole number from {}{}, not {}", name, least,
                                 most == UINT64_MAX ? "" : fmt::format(" to {}", most), excerpt(*text)));
  }
  return parsed;
}

void Arguments::refuse_together(std::string_view name, std::initializer_list<std::string_view> others) const {
  for (const std::string_view other : others) {
    if (has(name) && has(other)) throw UsageError(fmt::format("--{} does not go with --{}", name, other));
  }
}

void Arguments::require_with(std::string_view name, std::initializer_list<std::string_view> others) const {
  if (!has(name) || std::ranges::any_of(others, [&](std::string_view other) { return has(other); })) return;
  std::string choices;
  for (const std::string_view other : others)
    choices += fmt::format("{}--{}", choices.empty() ? "" : " or ", other);
  throw UsageError(fmt::format("--{} needs {}", name, choices));
}

std::string help_text(const Usage& usage) {
  cxxopts::Options parser(std::string(usage.tool), fmt::format("{}\n", usage.summary));
  parser.custom_help(std::string(usage.synopsis)).set_width(100);
  std::vector<OptionGroup> groups = usage.groups;
  groups.push_back(general);
  std::vector<std::string> titles;
  for (const OptionGroup& group : groups) {
    titles.emplace_back(group.title);
    for (const Option& option : group.options) declare(parser, group.title, option);
  }
  return fmt::format("{}\nExamples:\n{}\nThe manual: man {}, and man 7 fanfold.\n", parser.help(titles),
                     usage.examples, usage.tool);
}

}  // namespace fanfold
