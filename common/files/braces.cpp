#include "files/braces.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <string_view>

#include "base/error.h"
#include "base/text.h"

namespace fanfold {
namespace {

// Up to 18 digits, so that no difference overflows.
std::optional<int64_t> range_end(std::string_view text) {
  return text.size() > 18 ? std::nullopt : whole_number<int64_t>(text);
}

bool is_padded(std::string_view number) {
  return (number.size() > 1 && number[0] == '0') || number.starts_with("-0");
}

bool are_letters_of_one_case(std::string_view a, std::string_view b) {
  const auto within = [&](char low, char high) {
    return std::min(a[0], b[0]) >= low && std::max(a[0], b[0]) <= high;
  };
  return a.size() == 1 && b.size() == 1 && (within('a', 'z') || within('A', 'Z'));
}

}  // namespace

class BracePattern::Parser {
 public:
  explicit Parser(const std::string& pattern) : pattern_(pattern) {}

  Node sequence(int depth) {
    Node node{Node::Kind::sequence};
    while (at_ < pattern_.size() && (depth == 0 || (pattern_[at_] != ',' && pattern_[at_] != '}'))) {
      if (pattern_[at_] == '}') fail("this } closes nothing", at_);
      if (pattern_[at_] == '{') {
        node.parts.push_back(braces(depth + 1));
        if (__builtin_mul_overflow(node.count, node.parts.back().count, &node.count)) node.count = UINT64_MAX;
        continue;
      }
      if (pattern_[at_] == '\\' && at_ + 1 < pattern_.size()) ++at_;
      if (node.parts.empty() || node.parts.back().kind != Node::Kind::text) node.parts.emplace_back();
      node.parts.back().text += pattern_[at_++];
    }
    return node;
  }

 private:
  Node braces(int depth) {
    constexpr int deepest = 32;
    const size_t open = at_;
    if (depth > deepest) fail(fmt::format("braces are more than {} deep", deepest), open);
    Node node{Node::Kind::choice, 0};
    do {
      ++at_;
      node.parts.push_back(sequence(depth));
      if (__builtin_add_overflow(node.count, node.parts.back().count, &node.count)) node.count = UINT64_MAX;
      if (at_ == pattern_.size()) fail("this { is never closed", open);
    } while (pattern_[at_] == ',');
    ++at_;
    if (node.parts.size() > 1) return node;
    std::optional<Node> found = range(std::string_view(pattern_).substr(open + 1, at_ - open - 2));
    if (!found) fail("braces take a list or a range, such as {a,b}, {01..12} or {a..f}", open);
    return std::move(*found);
  }

  // FROM..TO or FROM..TO..STEP
  static std::optional<Node> range(std::string_view text) {
    const size_t dots = text.find("..");
    if (dots == text.npos) return std::nullopt;
    const size_t more_dots = text.find("..", dots + 2);
    const std::string_view from = text.substr(0, dots);
    const std::string_view to = text.substr(0, more_dots).substr(dots + 2);
    const bool has_letters = are_letters_of_one_case(from, to);
    const std::optional<int64_t> first = has_letters ? from[0] : range_end(from);
    const std::optional<int64_t> last = has_letters ? to[0] : range_end(to);
    const int64_t step =
        more_dots == text.npos ? 1 : std::abs(range_end(text.substr(more_dots + 2)).value_or(0));
    if (!first || !last || step == 0) return std::nullopt;
    return Node{.kind = has_letters ? Node::Kind::letters : Node::Kind::numbers,
                .count = static_cast<uint64_t>(std::abs(*last - *first) / step + 1),
                .first = *first,
                .step = *last < *first ? -step : step,
                .width = is_padded(from) || is_padded(to) ? std::max(from.size(), to.size()) : 1};
  }

  [[noreturn]] void fail(const std::string& problem, size_t offset) const {
    throw SyntaxError("--construct: " + problem, pattern_, offset,
                      "\\{ and \\} stand for the braces themselves");
  }

  const std::string& pattern_;
  size_t at_ = 0;
};

BracePattern::BracePattern(const std::string& pattern) : whole_(Parser(pattern).sequence(0)) {}

std::string BracePattern::name(uint64_t index) const {
  std::string built;
  append_name(whole_, index, built);
  return built;
}

void BracePattern::append_name(const Node& node, uint64_t index, std::string& name) {
  const int64_t value = node.first + node.step * static_cast<int64_t>(index);
  switch (node.kind) {
    case Node::Kind::text:
      name += node.text;
      break;
    case Node::Kind::numbers:
      name += fmt::format("{:0{}}", value, node.width);
      break;
    case Node::Kind::letters:
      name += static_cast<char>(value);
      break;
    case Node::Kind::sequence: {
      uint64_t later = node.count;  // the combinations of the parts that follow
      for (const Node& part : node.parts) {
        later /= part.count;
        append_name(part, index / later % part.count, name);
      }
      break;
    }
    case Node::Kind::choice: {
      auto part = node.parts.begin();
      for (; index >= part->count; ++part) index -= part->count;
      append_name(*part, index, name);
    }
  }
}

}  // namespace fanfold
