#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace fanfold {

struct Option {
  std::string_view names;  // "c,columns" or "trim"
  std::string_view value;  // its name in the help; empty for a flag
  std::string_view help;
};

struct OptionGroup {
  std::string_view title;
  std::vector<Option> options;
};

struct Usage {
  std::string_view tool;
  std::string_view synopsis;  // what follows the tool's name
  std::string_view summary;
  std::string_view examples;  // whole lines
  std::vector<OptionGroup> groups;
};

// A parsed command line. Options go by their long names, and every wrong one is a UsageError.
class Arguments {
 public:
  struct Given {
    std::string name;
    std::string value;
  };

  Arguments(const Usage& usage, int argc, const char* const* argv);

  bool has(std::string_view name) const;
  // Giving such an option two different values is an error.
  std::optional<std::string> value(std::string_view name) const;
  std::optional<uint64_t> number(std::string_view name, uint64_t least = 0, uint64_t most = UINT64_MAX) const;
  std::vector<std::string> values(std::string_view name) const;
  const std::vector<Given>& in_order() const { return given_; }
  const std::vector<std::string>& operands() const { return operands_; }

  // An error if `name` is given together with any of `others`.
  void refuse_together(std::string_view name, std::initializer_list<std::string_view> others) const;
  // An error if `name` is given without any of `others`.
  void require_with(std::string_view name, std::initializer_list<std::string_view> others) const;

 private:
  std::vector<Given> given_;
  std::vector<std::string> operands_;
};

std::string help_text(const Usage& usage);

}  // namespace fanfold
