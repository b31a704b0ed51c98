#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace fanfold::expr {

inline constexpr int most_depth = 200;

// A comparison, as the set of outcomes for which it holds.
struct Relation {
  enum : uint8_t { less = 1, equal = 2, greater = 4, missing = 8, unequal = less | greater | missing };
  uint8_t outcomes;

  // `order` is -1, 0 or 1.
  bool holds(int order) const { return (outcomes >> (order + 1) & 1) != 0; }
  bool holds_if_missing() const { return (outcomes & missing) != 0; }
  bool orders() const { return holds(-1) != holds(1); }
  Relation mirrored() const {
    return {static_cast<uint8_t>(orders() ? outcomes ^ (less | greater) : outcomes)};
  }
};

// A chain of one precedence is a single node, so its length adds no depth.
struct Node {
  enum class Kind {
    column,      // `text` is its name
    position,    // `text` is its digits
    number,      // `text` is as written, with its sign
    date,        // `text` is as written
    text,        // `text` is the value
    regex,       // `text` is the pattern
    call,        // `text` is the function's name, in lower case
    arithmetic,  // `text` has an operator for each child but the first
    comparison,
    membership,  // the first child is looked for among the others
    match,
    negation,
    all,
    any,
  };

  Kind kind;
  size_t begin;  // in the expression
  size_t end;
  std::string text = {};
  std::vector<Node> children = {};
  Relation relation = {};
  bool ignore_case = false;
  size_t column = 0;  // once the names are resolved
};

// Throws a SyntaxError.
Node parse(std::string_view expression);

}  // namespace fanfold::expr
