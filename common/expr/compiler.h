#pragma once

#include <string>
#include <vector>

#include "base/regex.h"
#include "base/spelling.h"
#include "expr/comparisons.h"
#include "expr/program.h"
#include "expr/syntax.h"

namespace fanfold::expr {

// Settles the kind of each operation, and makes its program. Throws a SyntaxError where kinds do not fit.
class Compiler {
 public:
  // A column's node has its label for text. `constants` must outlast the program.
  Compiler(std::string_view expression, const Spelling& spelling, Arena& constants,
           size_t memory_for_each_regex)
      : expression_(expression),
        spelling_(spelling),
        constants_(constants),
        memory_for_each_regex_(memory_for_each_regex) {}

  Test test(const Node& node);
  // Anything as text, a condition too.
  Texts value(const Node& node);
  size_t regex_count() const { return regex_count_; }

 private:
  enum class Type { cell, text, number, date, regex, condition };  // a cell is text that may be read as more

  Type type_of(const Node& node) const;
  Texts texts(const Node& node);
  Numbers numbers(const Node& node, bool for_arithmetic = false);
  Dates dates(const Node& node);

  Test comparison(const Node& node);
  Test membership(const Node& node);
  Test test_call(const Node& node);
  Texts text_call(const Node& node);
  Texts replacement(const Node& node);

  Number literal(const Node& node);
  Regex regex(const Node& node);
  TypedValues reader(const Node& node) const;
  std::string_view source(const Node& node) const {
    return expression_.substr(node.begin, node.end - node.begin);
  }
  [[noreturn]] void fail(const Node& node, const std::string& message, std::string hint = {}) const;
  [[noreturn]] void fail_type(const Node& node, std::string_view wanted) const;

  std::string_view expression_;
  const Spelling& spelling_;
  Arena& constants_;
  size_t memory_for_each_regex_;
  size_t regex_count_ = 0;
};

}  // namespace fanfold::expr
