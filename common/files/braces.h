#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace fanfold {

// The names that a pattern such as "{a,b}/{1998..2007}{01..12}.txt" stands for, in a shell's order. They are
// counted without being built.
class BracePattern {
 public:
  // Throws a SyntaxError.
  explicit BracePattern(const std::string& pattern);

  // UINT64_MAX for as many or more.
  uint64_t count() const { return whole_.count; }
  std::string name(uint64_t index) const;
  // The text before the first brace.
  std::string_view fixed_start() const {
    return whole_.parts.empty() ? std::string_view() : whole_.parts[0].text;
  }

 private:
  struct Node {
    enum class Kind { text, numbers, letters, sequence, choice };

    Kind kind = Kind::text;
    uint64_t count = 1;
    std::string text{};
    int64_t first = 0;
    int64_t step = 0;
    size_t width = 0;
    std::vector<Node> parts{};
  };
  class Parser;

  static void append_name(const Node& node, uint64_t index, std::string& name);

  Node whole_;
};

}  // namespace fanfold
