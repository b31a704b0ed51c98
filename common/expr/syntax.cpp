#include "expr/syntax.h"

#include <fmt/core.h>

#include <optional>

#include "base/error.h"
#include "base/letter_case.h"
#include "base/text.h"
#include "expr/tokens.h"

namespace fanfold::expr {
namespace {

using Kind = Node::Kind;

std::optional<Relation> relation_of(const Token& token) {
  if (token.source == "==") return Relation{Relation::equal};
  if (token.source == "!=") return Relation{Relation::unequal};
  if (token.source == "<") return Relation{Relation::less};
  if (token.source == "<=") return Relation{Relation::less | Relation::equal};
  if (token.source == ">") return Relation{Relation::greater};
  if (token.source == ">=") return Relation{Relation::greater | Relation::equal};
  return std::nullopt;
}

// From the loosest binding to the tightest: or, and, not, comparisons, sums, products, signs.
class Parser {
 public:
  explicit Parser(std::string_view expression) : text_(expression), tokens_(tokenize(expression)) {}

  Node run() {
    if (peek().kind == Token::Kind::end) fail("the expression is empty");
    Node root = any();
    if (peek().kind != Token::Kind::end) fail_after_operand("an operator");
    return root;
  }

 private:
  const Token& peek(size_t ahead = 0) const { return tokens_[std::min(at_ + ahead, tokens_.size() - 1)]; }
  bool is(std::string_view spelt, size_t ahead = 0) const {
    return equal_ignoring_ascii_case(peek(ahead).source, spelt);
  }
  bool take(std::string_view spelt) { return is(spelt) && ++at_ != 0; }
  size_t end_of_taken() const { return tokens_[at_ - 1].offset + tokens_[at_ - 1].source.size(); }

  [[noreturn]] void fail(const std::string& message, std::string hint = {}) const {
    throw_syntax_error(text_, peek().offset, message, std::move(hint));
  }
  [[noreturn]] void fail_expecting(std::string_view wanted, std::string hint = {}) const {
    const bool ended = peek().kind == Token::Kind::end;
    fail(fmt::format("expected {}, {}", wanted,
                     ended ? "but the expression ends" : "not " + excerpt(peek().source)),
         std::move(hint));
  }
  [[noreturn]] void fail_after_operand(std::string_view wanted) const {
    const size_t word = is("not");
    if (is("is")) fail_expecting(wanted, "write missing(x) or !missing(x)");
    if (is("like", word) || is("ilike", word))
      fail_expecting(wanted, "write x ~ /re/, contains(x, s) or startswith(x, s)");
    if (is("between", word)) fail_expecting(wanted, "write x >= 1 && x <= 5");
    if (is(",") && peek(1).kind == Token::Kind::number)
      fail_expecting(wanted, "in an expression, write numbers as 1234.5");
    const bool two_words = tokens_[at_ - 1].kind == Token::Kind::word && !peek().source.empty() &&
                           peek().kind != Token::Kind::symbol;
    fail_expecting(wanted, two_words ? "a name with spaces goes in backticks, and text in quotes" : "");
  }

  Node nested(Node (Parser::*rule)()) {
    if (++depth_ > most_depth)
      fail(fmt::format("the expression is past the limit of {} levels deep", most_depth));
    Node node = (this->*rule)();
    --depth_;
    return node;
  }

  static Node over(Kind kind, Node first) {
    Node node{kind, first.begin, first.end};
    node.children.push_back(std::move(first));
    return node;
  }
  void adopt(Node& parent, Node child) const {
    parent.children.push_back(std::move(child));
    parent.end = end_of_taken();
  }

  Node chain(Kind kind, std::string_view one, std::string_view other, Node (Parser::*part)()) {
    Node first = (this->*part)();
    if (!is(one) && !is(other)) return first;
    Node node = over(kind, std::move(first));
    while (is(one) || is(other)) {
      node.text += tokens_[at_++].source[0];
      adopt(node, (this->*part)());
    }
    return node;
  }
  Node any() { return chain(Kind::any, "||", "or", &Parser::all); }
  Node all() { return chain(Kind::all, "&&", "and", &Parser::negation); }
  Node sum() { return chain(Kind::arithmetic, "+", "-", &Parser::product); }
  Node product() { return chain(Kind::arithmetic, "*", "/", &Parser::sign); }

  Node negation() {
    const bool is_column =
        relation_of(peek(1)) || is("~", 1) || is("!~", 1) || peek(1).kind == Token::Kind::end;
    if (!take("!") && (is_column || !take("not"))) return comparison();
    return over(Kind::negation, nested(&Parser::negation));
  }

  Node comparison() {
    Node node = sum();
    bool negated = false;
    if (const auto relation = relation_of(peek())) {
      ++at_;
      node = over(Kind::comparison, std::move(node));
      node.relation = *relation;
      adopt(node, sum());
    } else if (is("~") || is("!~")) {
      negated = tokens_[at_++].source == "!~";
      node = over(Kind::match, std::move(node));
      adopt(node, operand());
    } else if (is("in") || ((is("not") || is("!")) && is("in", 1))) {
      negated = !is("in");
      at_ += 1 + negated;
      node = over(Kind::membership, std::move(node));
      if (!take("(")) fail_expecting("a list in parentheses");
      do adopt(node, sign());
      while (take(","));
      close("a comma or )");
    }
    if (relation_of(peek())) fail("comparisons do not chain", "write 1 < x && x < 5");
    if (negated) return over(Kind::negation, std::move(node));
    return node;
  }

  Node sign() {
    if (!is("-") && !is("+")) return operand();
    const Token& token = tokens_[at_++];
    if (peek().kind == Token::Kind::number) {
      Node number = operand();
      return {Kind::number, token.offset, number.end, std::string(token.source) + number.text};
    }
    Node node = over(Kind::arithmetic, {Kind::number, token.offset, token.offset, "0"});
    node.text = token.source;
    adopt(node, nested(&Parser::sign));
    return node;
  }

  void close(std::string_view wanted) {
    if (!take(")")) fail_after_operand(wanted);
  }

  Node operand() {
    if (take("(")) {
      Node inner = nested(&Parser::any);
      close(")");
      return inner;
    }
    const Token& token = peek();
    if (token.kind == Token::Kind::symbol || token.kind == Token::Kind::end) {
      fail_expecting("a column or a value", "in single quotes, the shell leaves $1 and `name` alone");
    }
    ++at_;
    const std::string_view source = token.source;
    Node node{Kind::column, token.offset, end_of_taken(), std::string(source)};
    switch (token.kind) {
      case Token::Kind::quoted_name:
        node.text.clear();
        for (size_t i = 1; i + 1 < source.size(); i += source[i] == '`' ? 2 : 1) node.text += source[i];
        break;
      case Token::Kind::position:
        node.kind = Kind::position;
        node.text.erase(0, 1);
        break;
      case Token::Kind::number:
        node.kind = Kind::number;
        break;
      case Token::Kind::date:
        node.kind = Kind::date;
        break;
      case Token::Kind::text:
        node.kind = Kind::text;
        node.text = unescape(text_, token, at_ - 1 == replacement_);
        break;
      case Token::Kind::regex:
        node.kind = Kind::regex;
        node.text = source.substr(1, source.rfind('/') - 1);
        node.ignore_case = source.ends_with('i');
        break;
      default:
        if (take("(")) arguments(node);
    }
    return node;
  }

  void arguments(Node& call) {
    call.kind = Kind::call;
    call.text = fold_case(call.text);
    while (!is(")")) {
      if (!call.children.empty() && !take(",")) fail_after_operand("a comma or )");
      if (call.text == "replace" && call.children.size() == 2) replacement_ = at_;
      adopt(call, nested(&Parser::any));
    }
    ++at_;
    call.end = end_of_taken();
  }

  std::string_view text_;
  std::vector<Token> tokens_;
  size_t at_ = 0;
  size_t replacement_ = SIZE_MAX;  // the token in which \1 is a group, not an octal escape
  int depth_ = 0;
};

}  // namespace

Node parse(std::string_view expression) { return Parser(expression).run(); }

}  // namespace fanfold::expr
