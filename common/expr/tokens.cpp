#include "expr/tokens.h"

#include <fmt/core.h>
#include <utf8proc.h>

#include <algorithm>
#include <charconv>

#include "base/date.h"
#include "base/error.h"
#include "base/text.h"

namespace fanfold::expr {
namespace {

constexpr const char* name_hint = "a column with an unusual name goes in backticks: `Wban Number`";

bool starts_word(char byte) { return is_ascii_letter(byte) || byte == '_' || (byte & 0x80) != 0; }
bool continues_word(char byte) { return starts_word(byte) || is_digit(byte) || byte == '.'; }

class Lexer {
 public:
  explicit Lexer(std::string_view expression) : text_(expression) {}

  std::vector<Token> run() {
    std::vector<Token> tokens;
    for (bool after_operand = false;;) {
      skip([](char byte) { return byte == ' ' || (byte >= '\t' && byte <= '\r'); });
      start_ = at_;
      const Token::Kind kind = at_ == text_.size() ? Token::Kind::end : next(after_operand);
      tokens.push_back({kind, so_far(), start_});
      if (kind == Token::Kind::end) return tokens;
      after_operand = kind != Token::Kind::symbol || so_far() == ")";
    }
  }

 private:
  char peek(size_t ahead = 0) const { return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0'; }
  std::string_view so_far() const { return text_.substr(start_, at_ - start_); }
  size_t skip(bool (*wanted)(char)) {
    const size_t from = at_;
    while (wanted(peek())) ++at_;
    return at_ - from;
  }
  [[noreturn]] void fail(const std::string& message, std::string hint = {}) const {
    throw_syntax_error(text_, start_, message, std::move(hint));
  }

  Token::Kind next(bool after_operand) {
    const char first = peek();
    if (is_digit(first) || (first == '.' && is_digit(peek(1)))) return date() ? Token::Kind::date : number();
    if (first == '"' || first == '\'') return text(first);
    if (first == '`') return quoted_name();
    if (first == '/' && !after_operand) return regex();
    if (first == '$') {
      ++at_;
      if (skip(is_digit) == 0) fail("$ takes a column's position, as in $3", "a column's name needs no $");
      return Token::Kind::position;
    }
    if (!starts_word(first)) return symbol();
    skip(continues_word);
    return Token::Kind::word;
  }

  // Whatever looks like a date is one or is refused, since as arithmetic it would give a wrong result in
  // silence.
  bool date() {
    const size_t first = skip(is_digit);
    const char mark = peek();
    const auto further = [&]() -> size_t {
      if ((mark != '-' && mark != '/') || peek() != mark || !is_digit(peek(1))) return 0;
      ++at_;
      return skip(is_digit);
    };
    const size_t second = further(), third = further();
    if (first == 4 && second == 2 && third == 2 && mark == '-') {
      if (peek() == ' ' && is_digit(peek(1)) && (peek(2) == ':' || peek(3) == ':')) ++at_;
      skip([](char byte) { return continues_word(byte) || byte == ':' || byte == '+' || byte == '-'; });
      if (!parse_period(so_far()))
        fail(fmt::format("{} is not a date", so_far()), "write 2024-01-31 or 2024-01-31T08:30:00");
      return true;
    }
    const auto is_year = [](std::string_view digits) { return digits >= "1500" && digits < "3000"; };
    const bool short_second = (second == 1 || second == 2) && peek() != '.';
    const bool year_first = first == 4 && short_second && is_year(so_far().substr(0, 4));
    const bool year_month = year_first && (second == 1 ? mark == '-' : so_far().substr(5) <= "12");
    const bool year_last = first <= 2 && short_second && third == 4 && is_year(text_.substr(at_ - 4, 4));
    if (third == 0 ? year_month : year_first || year_last) {
      fail(fmt::format("{} is neither a whole date nor plainly arithmetic", so_far()),
           fmt::format("write a date as 2024-02-01, and arithmetic with spaces around the {}", mark));
    }
    at_ = start_;
    return false;
  }

  Token::Kind number() {
    skip(is_digit);
    if (peek() == '.') ++at_;
    skip(is_digit);
    const size_t sign = peek(1) == '+' || peek(1) == '-';
    if (ascii_lower(peek()) == 'e' && is_digit(peek(1 + sign))) {
      at_ += 1 + sign;
      skip(is_digit);
    }
    if (skip([](char byte) { return continues_word(byte) || byte == ':'; }) != 0) {
      fail(fmt::format("{} is not a number", excerpt(so_far())),
           "text goes in quotes, and a column's name in backticks");
    }
    return Token::Kind::number;
  }

  Token::Kind text(char quote) {
    for (++at_; peek() != quote; at_ += peek() == '\\' ? 2 : 1) {
      if (at_ >= text_.size()) fail("this quote is never closed");
    }
    ++at_;
    return Token::Kind::text;
  }

  Token::Kind quoted_name() {
    while (peek() == '`') {  // a doubled one stands for itself
      at_ = text_.find('`', at_ + 1);
      if (at_++ == text_.npos) fail("this backtick is never closed");
    }
    return Token::Kind::quoted_name;
  }

  Token::Kind regex() {
    size_t class_start = 0;
    for (++at_; peek() != '/' || class_start != 0; at_ += peek() == '\\' ? 2 : 1) {
      if (at_ >= text_.size()) fail("this regular expression is never closed");
      if (class_start == 0 && peek() == '[') {
        class_start = at_ + 1 + (peek(1) == '^');
      } else if (peek() == '[' && peek(1) == ':' && text_.find(":]", at_) != text_.npos) {
        at_ = text_.find(":]", at_) + 1;
      } else if (peek() == ']' && at_ != class_start) {
        class_start = 0;
      }
    }
    const size_t flags = ++at_;
    if (skip(starts_word) != 0 && text_.substr(flags, at_ - flags) != "i") {
      throw_syntax_error(text_, flags, "the only flag of a regular expression is i",
                         "write \\/ for a slash inside it");
    }
    return Token::Kind::regex;
  }

  Token::Kind symbol() {
    const auto is = [&](std::string_view spelt) { return text_.substr(at_).starts_with(spelt); };
    if (is("<>")) fail("<> is not an operator", "write !=");
    if (is("=~")) fail("=~ is not an operator", "write x ~ /re/");
    if (is("=<") || is("=>"))
      fail(fmt::format("={} is not an operator", peek(1)), fmt::format("write {}=", peek(1)));
    for (const std::string_view spelt :
         {"==", "!=", "<=", ">=", "!~", "&&", "||", "<", ">", "~", "!", "+", "-", "*", "/", "(", ")", ","}) {
      if (!is(spelt)) continue;
      at_ += spelt.size();
      return Token::Kind::symbol;
    }
    if (is("=") || is("&") || is("|"))
      fail(fmt::format("{} is not an operator", peek()), fmt::format("write {0}{0}", peek()));
    fail(fmt::format("unexpected {}", excerpt(text_.substr(at_, 1))), name_hint);
  }

  std::string_view text_;
  size_t start_ = 0;
  size_t at_ = 0;
};

// Appends what the escape after a backslash stands for. Returns its length, or 0 if it is none.
size_t append_escape(std::string_view escape, std::string& out) {
  if (const size_t simple = std::string_view("abfnrtv\\'\"?").find(escape[0]); simple != escape.npos) {
    out += "\a\b\f\n\r\t\v\\'\"?"[simple];
    return 1;
  }
  const bool unicode = ascii_lower(escape[0]) == 'u', octal = !unicode && escape[0] != 'x';
  const size_t width = octal ? 3 : !unicode ? 2 : escape[0] == 'u' ? 4 : 8;
  const std::string_view digits = escape.substr(!octal, width);
  uint32_t code = 0;
  const size_t count =
      std::from_chars(digits.data(), digits.data() + digits.size(), code, octal ? 8 : 16).ptr - digits.data();
  if (unicode) {
    if (count != width || code > INT32_MAX || !utf8proc_codepoint_valid(code)) return 0;
    std::array<uint8_t, 4> bytes;
    out.append(bytes.begin(), bytes.begin() + utf8proc_encode_char(code, bytes.data()));
  } else {
    if (count == 0 || code > 0xFF) return 0;
    out += static_cast<char>(code);
  }
  return !octal + count;
}

}  // namespace

std::vector<Token> tokenize(std::string_view expression) { return Lexer(expression).run(); }

std::string unescape(std::string_view expression, const Token& token, bool keep_groups) {
  const std::string_view inner = token.source.substr(1, token.source.size() - 2);
  std::string result;
  for (size_t at = 0; at < inner.size(); ++at) {
    if (inner[at] != '\\' || (keep_groups && is_digit(inner[at + 1]))) {
      result += inner[at];
    } else if (const size_t length = append_escape(inner.substr(at + 1), result)) {
      at += length;
    } else {
      throw_syntax_error(expression, token.offset + 1 + at, "unknown escape", "write \\\\ for a backslash");
    }
  }
  return result;
}

void throw_syntax_error(std::string_view expression, size_t offset, const std::string& message,
                        std::string hint) {
  throw SyntaxError(message, std::string(expression), offset, std::move(hint));
}

}  // namespace fanfold::expr
