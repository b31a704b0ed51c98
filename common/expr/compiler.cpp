#include "expr/compiler.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/letter_case.h"
#include "base/number_printing.h"
#include "base/text.h"
#include "expr/logic.h"
#include "expr/membership.h"
#include "expr/text_tests.h"
#include "expr/tokens.h"
#include "expr/values.h"

namespace fanfold::expr {
namespace {

using Kind = Node::Kind;

bool is_literal(const Node& node) {
  return node.kind == Kind::number || node.kind == Kind::text || node.kind == Kind::date;
}

// A backslash that starts neither \\ nor a group stands for itself.
std::string with_lone_backslashes_doubled(std::string_view text) {
  std::string result;
  for (size_t at = 0; at < text.size(); ++at) {
    result += text[at];
    if (text[at] != '\\') continue;
    const bool paired = at + 1 < text.size() && (is_digit(text[at + 1]) || text[at + 1] == '\\');
    result += paired ? text[++at] : '\\';
  }
  return result;
}

}  // namespace

Compiler::Type Compiler::type_of(const Node& node) const {
  switch (node.kind) {
    case Kind::column:
    case Kind::position:
      return Type::cell;
    case Kind::number:
    case Kind::arithmetic:
      return Type::number;
    case Kind::date:
      return Type::date;
    case Kind::text:
      return Type::text;
    case Kind::regex:
      return Type::regex;
    case Kind::call:
      break;
    default:
      return Type::condition;
  }
  struct Function {
    std::string_view name, parameters;
    size_t least, most;
    Type type;
  };
  static constexpr std::array<Function, 10> functions{{
      {"missing", "x", 1, 1, Type::condition},
      {"len", "x", 1, 1, Type::number},
      {"lower", "x", 1, 1, Type::cell},
      {"upper", "x", 1, 1, Type::cell},
      {"substr", "x, from, count", 2, 3, Type::cell},
      {"replace", "x, /re/, s", 3, 3, Type::cell},
      {"contains", "x, s", 2, 2, Type::condition},
      {"startswith", "x, s", 2, 2, Type::condition},
      {"endswith", "x, s", 2, 2, Type::condition},
      {"filename", "", 0, 0, Type::cell},
  }};
  const auto function = std::ranges::find(functions, node.text, &Function::name);
  if (function == functions.end()) {
    std::string names;
    for (const Function& known : functions)
      names += fmt::format("{}{}", names.empty() ? "" : ", ", known.name);
    fail(node, fmt::format("unknown function {}", excerpt(node.text)), "the functions are " + names);
  }
  if (node.children.size() < function->least || node.children.size() > function->most) {
    fail(node, fmt::format("wrong number of arguments for {}({})", function->name, function->parameters));
  }
  return function->type;
}

Test Compiler::test(const Node& node) {
  if (type_of(node) != Type::condition) fail_type(node, "a condition");
  switch (node.kind) {
    case Kind::comparison:
      return comparison(node);
    case Kind::membership:
      return membership(node);
    case Kind::match:
      return matches(texts(node.children[0]), regex(node.children[1]));
    case Kind::negation:
      return negation(test(node.children[0]));
    case Kind::call:
      return test_call(node);
    default:
      std::vector<Test> tests;
      tests.reserve(node.children.size());
      for (const Node& child : node.children) tests.push_back(test(child));
      return node.kind == Kind::all ? all_of(std::move(tests)) : any_of(std::move(tests));
  }
}

Texts Compiler::value(const Node& node) {
  if (node.kind == Kind::number) return constant_text(to_string(literal(node), spelling_.point()));
  return type_of(node) == Type::condition ? truth_of(test(node)) : texts(node);
}

Texts Compiler::texts(const Node& node) {
  if (is_literal(node)) return constant_text(node.text);
  const Type type = type_of(node);
  if (type == Type::number) return as_texts(numbers(node), spelling_.point());
  if (type != Type::cell) fail_type(node, "a value");
  return node.kind == Kind::call ? text_call(node) : column_texts(node.column);
}

Numbers Compiler::numbers(const Node& node, bool for_arithmetic) {
  const Type type = type_of(node);
  if (type == Type::cell) return as_numbers(texts(node), reader(node), for_arithmetic);
  if (type != Type::number) fail_type(node, "a number");
  if (node.kind == Kind::call) return length(texts(node.children[0]));
  if (node.kind == Kind::number) {
    const Number number = literal(node);
    if (for_arithmetic && number.is_infinite()) fail(node, "inf cannot be used in arithmetic");
    return constant_number(number);
  }
  std::vector<Numbers> operands;
  operands.reserve(node.children.size());
  for (const Node& child : node.children) operands.push_back(numbers(child, true));
  return arithmetic(std::move(operands), node.text);
}

Dates Compiler::dates(const Node& node) {
  const Type type = type_of(node);
  if (type != Type::cell && type != Type::text && type != Type::date) fail_type(node, "a date");
  return as_dates(texts(node), reader(node));
}

Test Compiler::comparison(const Node& node) {
  // A literal goes on the right. Between two, a date or a number does, since it sets the kind.
  const bool swap =
      is_literal(node.children[0]) && (!is_literal(node.children[1]) || node.children[1].kind == Kind::text);
  const Node &left = node.children[swap], &right = node.children[!swap];
  const Relation relation = swap ? node.relation.mirrored() : node.relation;

  if (right.kind == Kind::number) return compare_numbers(numbers(left), relation, literal(right));
  if (right.kind == Kind::date) return compare_dates(dates(left), relation, parse_period(right.text).value());
  if (type_of(left) == Type::number || type_of(right) == Type::number) {
    Numbers first = numbers(left);
    return compare_numbers(std::move(first), relation, numbers(right));
  }
  if (right.kind != Kind::text) {
    Untyped first{texts(left), reader(left)};
    return compare_cells(std::move(first), relation, {texts(right), reader(right)});
  }
  if (const auto period = relation.orders() ? DateParser(spelling_).period(right.text) : std::nullopt) {
    return compare_dates(dates(left), relation, *period);
  }
  return compare_texts(texts(left), relation, right.text);
}

Test Compiler::membership(const Node& node) {
  const Node& sought = node.children[0];
  const Kind kind = node.children[1].kind;
  std::vector<std::string> text_list;
  std::vector<Number> number_list;
  std::vector<Period> date_list;
  for (const Node& item : std::span(node.children).subspan(1)) {
    if (!is_literal(item))
      fail(item, "a list holds only numbers, quoted texts or dates", "text goes in quotes");
    if (item.kind != kind)
      fail(item, "a list holds numbers, texts or dates, but not a mix", "quote them all to compare as text");
    if (kind == Kind::text) text_list.push_back(item.text);
    if (kind == Kind::number) number_list.push_back(literal(item));
    if (kind == Kind::date) date_list.push_back(parse_period(item.text).value());
  }
  if (kind == Kind::date) return is_among(dates(sought), std::move(date_list));
  if (kind == Kind::number) return is_among(numbers(sought), number_list);
  if (type_of(sought) == Type::number) fail_type(node.children[1], "a number");
  return is_among(texts(sought), text_list);
}

Test Compiler::test_call(const Node& node) {
  const Node& first = node.children[0];
  if (node.text == "missing") {
    if (type_of(first) != Type::number) return is_missing(texts(first), spelling_);
    return test_each(numbers(first), [](Number number) { return number.is_missing(); });
  }
  const Place place = node.text == "contains"     ? Place::anywhere
                      : node.text == "startswith" ? Place::start
                                                  : Place::end;
  const Node& part = node.children[1];
  Texts whole = texts(first);
  return is_literal(part) ? has_text(std::move(whole), place, part.text)
                          : has_text(std::move(whole), place, texts(part));
}

Texts Compiler::text_call(const Node& node) {
  if (node.text == "filename") return file_names();
  if (node.text == "replace") return replacement(node);
  Texts first = texts(node.children[0]);
  if (node.text != "substr") return converted(std::move(first), node.text == "lower" ? to_lower : to_upper);
  const Node& from = node.children[1];
  if (from.kind == Kind::number && compare(literal(from), Number(1)) < 0)
    fail(from, "substr counts characters from 1");
  Numbers firsts = numbers(from, true);
  return substring(std::move(first), std::move(firsts),
                   node.children.size() == 3 ? numbers(node.children[2], true) : nullptr);
}

Texts Compiler::replacement(const Node& node) {
  Texts first = texts(node.children[0]);
  if (node.children[1].kind != Kind::regex) fail_type(node.children[1], "a /regular expression/");
  Regex pattern = regex(node.children[1]);
  const Node& with = node.children[2];
  if (!is_literal(with)) return replaced(std::move(first), std::move(pattern), texts(with));
  std::string rewrite = with_lone_backslashes_doubled(with.text);
  try {
    pattern.check_replacement(rewrite);
  } catch (const UsageError& error) {
    fail(with, error.what());
  }
  return replaced(std::move(first), std::move(pattern), std::move(rewrite));
}

Number Compiler::literal(const Node& node) {
  std::string padded = std::string(padding, ' ').append(node.text).append(padding, ' ');
  Number number;
  if (!NumberParser({}).parse(std::string_view(padded).substr(padding, node.text.size()), constants_,
                              number)) {
    fail(node, fmt::format("this number is past the limit of {} digits on either side of the point",
                           most_number_digits));
  }
  return number;
}

Regex Compiler::regex(const Node& node) {
  if (node.kind != Kind::regex && node.kind != Kind::text) fail_type(node, "a /regular expression/");
  ++regex_count_;
  try {
    return Regex(node.text, node.ignore_case, memory_for_each_regex_);
  } catch (const UsageError& error) {
    fail(node, error.what());
  }
}

TypedValues Compiler::reader(const Node& node) const {
  const bool is_column = node.kind == Kind::column || node.kind == Kind::position;
  return {is_column ? "column " + node.text : std::string(source(node)), spelling_};
}

void Compiler::fail(const Node& node, const std::string& message, std::string hint) const {
  throw_syntax_error(expression_, node.begin, message, std::move(hint));
}

void Compiler::fail_type(const Node& node, std::string_view wanted) const {
  static constexpr std::array names{"a value",    "text", "a number", "a date", "a regular expression",
                                    "a condition"};
  const Type type = type_of(node);
  std::string hint;
  if (type == Type::regex) {
    hint = "write x ~ /re/";
  } else if (wanted == "a condition") {
    hint = is_literal(node) ? "a condition compares a column: x == 1, or x in (1, 2)"
                            : fmt::format("compare it, as in {0} != 0 or !missing({0})", source(node));
  } else if (type == Type::text && wanted == "a number") {
    hint = "a number has no quotes, and a column's name goes in backticks";
  }
  fail(node, fmt::format("expected {}, but this is {}", wanted, names[static_cast<size_t>(type)]), hint);
}

}  // namespace fanfold::expr
