#include "expr/expression.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "base/error.h"
#include "base/letter_case.h"
#include "base/text.h"
#include "expr/compiler.h"
#include "expr/tokens.h"

namespace fanfold {
namespace {

using expr::Node;

// Gives each column's node its number, and its label for text.
class Resolver {
 public:
  Resolver(std::string_view expression, const Header& header, std::vector<size_t>& columns)
      : expression_(expression), header_(header), columns_(columns) {}

  void resolve(Node& node, bool may_be_text = false) {
    if (is_infinity(node)) {
      node.kind = Node::Kind::number;
    } else if (node.kind == Node::Kind::arithmetic && node.children[0].begin == node.children[0].end &&
               is_infinity(node.children[1])) {
      node = {Node::Kind::number, node.begin, node.end, node.text + "inf"};
    } else if (node.kind == Node::Kind::column || node.kind == Node::Kind::position) {
      node.column = node.kind == Node::Kind::column ? by_name(node, may_be_text) : by_position(node);
      node.text = header_.label(node.column);
      columns_.push_back(node.column);
    }
    const bool takes_text = node.kind == Node::Kind::comparison || node.kind == Node::Kind::membership ||
                            node.kind == Node::Kind::call;
    for (size_t i = 0; i < node.children.size(); ++i) resolve(node.children[i], takes_text && i > 0);
  }

 private:
  bool is_unknown_word(const Node& node) const {
    if (node.kind != Node::Kind::column || expression_[node.begin] == '`') return false;
    const std::string folded = fold_case(node.text);
    for (size_t column = 0; column < header_.size(); ++column) {
      if (fold_case(header_.name(column)) == folded) return false;
    }
    return true;
  }

  // A column of that name wins.
  bool is_infinity(const Node& node) const {
    return equal_ignoring_ascii_case(node.text, "inf") && is_unknown_word(node);
  }

  size_t by_name(const Node& node, bool may_be_text) const {
    try {
      return header_.find(node.text);
    } catch (const UsageError& error) {
      if (!may_be_text || !is_unknown_word(node)) throw;
      std::string hint = Spelling().means_missing(node.text)
                             ? "missing(x) tests for a missing value"
                             : fmt::format("text goes in quotes: \"{}\"", node.text);
      if (!error.hint().empty()) hint += "; " + error.hint();
      throw UsageError(error.what(), hint);
    }
  }

  size_t by_position(const Node& node) const {
    size_t position = 0;
    std::from_chars(node.text.data(), node.text.data() + node.text.size(), position);
    if (position == 0)
      expr::throw_syntax_error(expression_, node.begin, "there is no such column", "positions start at $1");
    return header_.at_position(position);
  }

  std::string_view expression_;
  const Header& header_;
  std::vector<size_t>& columns_;
};

}  // namespace

struct Expression::Tree {
  std::string text;
  Spelling spelling;
  Use use;
  Node root;
};

Expression::Expression(std::string_view text, const Header& header, const Spelling& spelling, Use use) {
  Node root = expr::parse(text);
  Resolver(text, header, columns_).resolve(root);
  std::ranges::sort(columns_);
  columns_.erase(std::unique(columns_.begin(), columns_.end()), columns_.end());
  tree_ = std::make_shared<Tree>(Tree{std::string(text), spelling, use, std::move(root)});
  // Compiling finds the remaining errors, which must come before any row is read.
  regex_count_ = Evaluator(*this, Regex::most_memory).regex_count_;
}

struct Evaluator::Program {
  Arena constants;
  Arena passing;  // for values that only a test needs
  expr::Scratch scratch;
  expr::Test test;
  expr::Texts value;
};

Evaluator::Evaluator(const Expression& expression, size_t memory_for_each_regex)
    : program_(std::make_unique<Program>()) {
  const Expression::Tree& tree = *expression.tree_;
  expr::Compiler compiler(tree.text, tree.spelling, program_->constants, memory_for_each_regex);
  if (tree.use == Use::condition) {
    program_->test = compiler.test(tree.root);
  } else {
    program_->value = compiler.value(tree.root);
  }
  regex_count_ = compiler.regex_count();
}

Evaluator::Evaluator(Evaluator&&) noexcept = default;
Evaluator::~Evaluator() = default;

Selection Evaluator::select(Rows& rows, Selection selection, uint32_t* out) {
  program_->passing.clear();
  expr::Context context{rows, program_->passing, program_->scratch};
  return program_->test->select(context, selection, out);
}

void Evaluator::compute(Rows& rows, Selection selection, std::string_view* out) {
  expr::Context context{rows, rows.arena(), program_->scratch};
  program_->value->get(context, selection, out);
}

}  // namespace fanfold
