#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/buffer.h"

namespace re2 {
class RE2;
}

namespace fanfold {

// A pattern in RE2's syntax. An invalid byte, in the pattern or the text, is a character of its own.
// Threads may share a Regex, but they then share a lock: a copy has its own.
class Regex {
 public:
  static constexpr size_t most_memory = 4 << 20;

  // Throws a UsageError if the pattern is wrong. Its automata keep within `memory`, if it can be compiled
  // there.
  explicit Regex(std::string_view pattern, bool ignore_case = false, size_t memory = most_memory)
      : Regex(pattern, ignore_case, memory, false) {}
  Regex(const Regex& other) : Regex(other.pattern_, other.ignore_case_, other.memory_, other.by_lines_) {}
  Regex(Regex&&) noexcept;
  Regex& operator=(Regex&&) noexcept;
  ~Regex();

  bool search(std::string_view text) const;

  // The same pattern, in a quarter of the memory, for text whose lines are each searched as if alone. Nothing
  // if it is large, or could tell a line from a whole text.
  std::optional<Regex> for_lines() const;
  // Where the first match at or after `from` starts, or npos. The text is valid UTF-8.
  size_t find(std::string_view valid, size_t from) const;

  // Appends the text with each match replaced. In `with`, \0 is the match, \1 to \9 its groups, and \\ a
  // backslash; check_replacement() throws a UsageError if it holds any other escape.
  void replace_all(std::string_view text, std::string_view with, Buffer& out) const;
  void check_replacement(std::string_view with) const;
  // The same result in pieces, each of which lies in the text or in `with`. The text is valid UTF-8.
  void replace_in_pieces(std::string_view valid, std::string_view with,
                         const std::function<void(std::string_view)>& take) const;

  // Of a pattern that matches one character.
  bool matches_only_ascii() const;

  // A few texts in lower case, one of which is in the lower case of every match; none if there are no such.
  std::vector<std::string> required_literals() const;

  const std::string& pattern() const { return pattern_; }
  bool ignores_case() const { return ignore_case_; }

 private:
  Regex(std::string_view pattern, bool ignore_case, size_t memory, bool by_lines);

  std::string pattern_;
  bool ignore_case_;
  bool by_lines_;
  size_t memory_;
  std::unique_ptr<re2::RE2> compiled_;
};

}  // namespace fanfold
