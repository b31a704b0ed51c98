#include "base/number.h"

#include <doctest/doctest.h>

#include <boost/multiprecision/cpp_int.hpp>
#include <random>

#include "base/number_key.h"
#include "base/number_parser.h"
#include "base/number_printing.h"
#include "base/regex.h"

namespace fanfold {
namespace {

using Big =
    boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>, boost::multiprecision::et_off>;

Big ten_to(unsigned power) { return pow(Big(10), power); }

// The oracle: a fraction that is never reduced.
struct Fraction {
  Big above, below = 1;

  explicit Fraction(const std::string& text) {
    const size_t mark = text.find_first_of("eE");
    int exponent = mark == text.npos ? 0 : std::stoi(text.substr(mark + 1));
    bool after_point = false;
    for (const char byte : text.substr(0, mark)) {
      after_point |= byte == '.';
      if (byte < '0') continue;
      above = above * 10 + (byte - '0');
      exponent -= after_point;
    }
    if (text[0] == '-') above = -above;
    (exponent < 0 ? below : above) *= ten_to(std::abs(exponent));
  }
  Fraction(Big top, Big bottom) : above(std::move(top)), below(std::move(bottom)) {}

  Fraction operator+(const Fraction& other) const {
    return {above * other.below + other.above * below, below * other.below};
  }
  Fraction operator-(const Fraction& other) const { return *this + Fraction(-other.above, other.below); }
  Fraction operator*(const Fraction& other) const { return {above * other.above, below * other.below}; }
  int sign() const { return above.sign(); }
};

Fraction rounded_quotient(const Fraction& a, const Fraction& b) {
  Big above = abs(a.above * b.below), scale = 1;
  const Big below = abs(a.below * b.above), least = below * ten_to(14);
  for (; above != 0 && above < least; scale *= 10) above *= 10;
  Big whole = above / below;
  const Big twice_rest = above % below * 2;
  if (twice_rest > below || (twice_rest == below && whole % 2 == 1)) ++whole;
  return {whole * a.sign() * b.sign(), scale};
}

// Digits surround the cell, so a parser that looks past its ends goes wrong.
std::optional<Number> read(const std::string& text, Arena& arena, const Spelling& spelling = {},
                           char around = '7') {
  const std::string padded = std::string(padding, around).append(text).append(padding, around);
  Number number;
  if (!NumberParser(spelling).parse({padded.data() + padding, text.size()}, arena, number)) return {};
  return number;
}

std::string reread(const std::string& text, const Spelling& spelling = {}) {
  Arena arena;
  const auto number = read(text, arena, spelling);
  return number ? to_string(*number) : "refused";
}

std::string random_number(std::mt19937& random) {
  static constexpr std::array edges{"0",
                                    "-0.0",
                                    "1",
                                    "-1",
                                    "9223372036854775807",
                                    "-9223372036854775808",
                                    "9223372036854775808",
                                    "170141183460469231731687303715884105727",
                                    "-170141183460469231731687303715884105728",
                                    "18446744073709551616",
                                    "99999999",
                                    "100000000",
                                    "2",
                                    "8e20",
                                    "0.5",
                                    "1e38"};
  if (random() % 8 == 0) return edges[random() % edges.size()];
  const size_t longest = std::array{2, 4, 9, 12, 21, 45}[random() % 6];
  const std::string_view alphabet = std::array{"0123456789", "0123456789", "9", "0005"}[random() % 4];
  const auto digits = [&] {
    std::string text(1 + random() % longest, '0');
    for (char& digit : text) digit = alphabet[random() % alphabet.size()];
    return text;
  };
  std::string text = std::array{"", "", "-", "+"}[random() % 4] + digits();
  if (random() % 2 == 0) text += "." + digits();
  const int widest = random() % 4 == 0 ? 300 : 20;
  if (random() % 4 == 0) text += "e" + std::to_string(static_cast<int>(random() % (2 * widest)) - widest);
  return text;
}

bool prints_as(Number number, const Fraction& expected) {
  const std::string text = to_string(number);
  const size_t start = text[0] == '-';
  const bool plain = text.find_first_not_of("0123456789.", start) == text.npos && text != "-0" &&
                     text[start] != '.' &&
                     (text[start] != '0' || text.size() == start + 1 || text[start + 1] == '.') &&
                     (text.find('.') == text.npos || text.back() > '0');
  return plain && (Fraction(text) - expected).sign() == 0;
}

std::string key_of(Number number) {
  Buffer bytes;
  encode_number(number, bytes);
  return std::string(bytes.view());
}

TEST_CASE("arithmetic agrees with fractions") {
  std::mt19937 random(1);
  for (int round = 0; round < 10000; ++round) {
    Arena arena;
    const std::string left = random_number(random), right = random_number(random);
    INFO(left, " and ", right);
    const Number a = read(left, arena).value(), b = read(right, arena).value();
    const Fraction x(left), y(right);
    REQUIRE(prints_as(a, x));
    REQUIRE(compare(a, b) == (x - y).sign());
    REQUIRE(prints_as(add(a, b, arena), x + y));
    REQUIRE(prints_as(subtract(a, b, arena), x - y));
    const Number product = multiply(a, b, arena);
    REQUIRE(prints_as(product, x * y));
    REQUIRE(compare(product, a) == (x * y - x).sign());
    REQUIRE(prints_as(add(product, a, arena), x * y + x));
    REQUIRE(
        prints_as(parse_printed(to_string(multiply(product, product, arena)), arena).value(), x * y * x * y));
    if (y.sign() != 0) REQUIRE(prints_as(divide(a, b, arena), rounded_quotient(x, y)));
  }
}

TEST_CASE("a column of numbers prints as each does alone") {
  std::mt19937 random(7);
  for (int round = 0; round < 200; ++round) {
    Arena arena;
    std::vector<std::string> texts(random() % 50);
    std::vector<Number> numbers;
    for (std::string& text : texts) {
      if (random() % 8 != 0) text = random_number(random);
      numbers.push_back(read(text, arena).value());
    }
    std::vector<std::string_view> printed(texts.size());
    print(numbers, arena, '.', printed.data());
    for (size_t i = 0; i < texts.size(); ++i) {
      REQUIRE(printed[i] == to_string(numbers[i]));
      REQUIRE((texts[i].empty() ? printed[i].empty() : prints_as(numbers[i], Fraction(texts[i]))));
    }
  }
}

TEST_CASE("quotients round half to even") {
  Arena arena;
  const auto quotient = [&](const char* a, const char* b) {
    return to_string(divide(read(a, arena).value(), read(b, arena).value(), arena));
  };
  CHECK(quotient("2", "3") == "0.666666666666667");
  CHECK(quotient("1.000000000000005", "1") == "1");
  CHECK(quotient("1.000000000000015", "-1") == "-1.00000000000002");
  CHECK(quotient("20000000000000001", "2") == "10000000000000000");
  CHECK(quotient("20000000000000003", "2") == "10000000000000002");
  CHECK(quotient("1", "0").empty());
  CHECK(quotient("NA", "2").empty());
}

TEST_CASE("keys sort as their numbers do, and decode") {
  std::mt19937 random(2);
  for (int round = 0; round < 10000; ++round) {
    Arena arena;
    const std::string left = random_number(random), right = random_number(random);
    INFO(left, " and ", right);
    const Number a = read(left, arena).value();
    const std::string key = key_of(a), other = key_of(read(right, arena).value());
    const int order = key.compare(other);
    REQUIRE((order > 0) - (order < 0) == (Fraction(left) - Fraction(right)).sign());
    REQUIRE(key_of(add(a, Number(0, -static_cast<int>(random() % 50)), arena)) == key);
    REQUIRE(key_of(Number::missing()) < key_of(Number::infinity(true)));
    REQUIRE((key_of(Number::infinity(true)) < key && key < key_of(Number::infinity())));
    const std::string both = key + other;
    std::string_view rest = both;
    REQUIRE(prints_as(decode_number(rest, arena), Fraction(left)));
    REQUIRE(rest == other);
  }
}

TEST_CASE("exactly the decimal grammar is a number") {
  const Regex grammar(R"(^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$)"), long_exponent(R"(e[-+]?\d\d\d)");
  const std::string_view alphabet = "001159..--+e,/: \xB0\xFF";
  std::mt19937 random(3);
  for (int round = 0; round < 40000; ++round) {
    std::string text(1 + random() % (round % 2 == 0 ? 4 : 12), '0');
    for (char& byte : text) byte = alphabet[random() % (random() % 2 == 0 ? 6 : alphabet.size())];
    if (long_exponent.search(text)) continue;
    INFO(text);
    Arena arena;
    const auto number = read(text, arena, {}, alphabet[random() % alphabet.size()]);
    REQUIRE(number.has_value() == grammar.search(text));
    if (number) REQUIRE(prints_as(*number, Fraction(text)));
  }
}

TEST_CASE("a column reads as its cells do one by one, whatever form it starts in") {
  std::mt19937 random(4);
  const Spelling spelling{{"-99"}, false, {}, {}};
  for (int round = 0; round < 3000; ++round) {
    const size_t longest = 1 + random() % 20, places = random() % 2 == 0 ? random() % 4 : random() % 26;
    Arena arena;
    std::vector<std::string_view> cells;
    for (int row = 0; row < 30; ++row) {
      std::string text(random() % (longest + 1) + places, '0');
      for (char& digit : text) digit = static_cast<char>('0' + random() % 10);
      if (places != 0) text.insert(text.size() - places, ".");
      if (round % 2 == 0 && random() % 2 == 0) text.insert(0, "-");
      if (random() % 20 == 0)
        text = std::array{"", "NA", "-99", "-", ".", "5", "5.", "-.5", "1-", "1.2.3"}[random() % 10];
      if (random() % 30 == 0) text = random_number(random);
      arena.copy(std::array{"", ".", "-", "7"}[random() % 4]);
      cells.push_back(arena.copy(text));
    }
    std::vector<Number> numbers(cells.size());
    const size_t count = NumberParser(spelling).parse(cells, arena, numbers.data());
    for (size_t i = 0; i <= count && i < cells.size(); ++i) {
      INFO(cells[i]);
      REQUIRE((i < count ? to_string(numbers[i]) : "refused") == reread(std::string(cells[i]), spelling));
    }
  }
}

TEST_CASE("missing, infinite and overlong numbers") {
  Arena arena;
  CHECK(read("", arena, {}, '-').value().is_missing());
  for (const char* text : {"", "NA", "n/a", "NaN", "null"}) CHECK(reread(text).empty());
  CHECK(reread("-Infinity") == "-inf");
  CHECK(reread("1e399") == "1" + std::string(399, '0'));
  CHECK(reread("1e-400") == "0." + std::string(399, '0') + "1");
  CHECK(reread(std::string(500, '0') + "1." + std::string(500, '0')) == "1");
  for (const char* text : {"1e400", "1e-401", "1e99999999999999999999", "0x10", "none", "in"})
    CHECK(reread(text) == "refused");
}

TEST_CASE("other spellings are read only when asked for") {
  const Spelling english{{}, false, ",", {}}, german{{}, true, ".", {}}, french{{}, true, "\u00A0", {}};
  CHECK(reread("1,234") == "refused");
  CHECK(reread("-1,234,567.5", english) == "-1234567.5");
  CHECK(reread("1234.5", english) == "1234.5");
  for (const char* text : {"1,5", "1,2345", "1234,567", ",123", "0,500", "1,234,", "1.234,567", "1,23,456"}) {
    CHECK(reread(text, english) == "refused");
  }
  CHECK(reread("1.234,5", german) == "1234.5");
  CHECK(reread("1.5", german) == "refused");
  CHECK(reread("1.500", {{}, true, {}, {}}) == "refused");
  CHECK(reread("12\u00A0345,60", french) == "12345.6");

  const Spelling sentinels{{"-9999", "M", "999999999.9", "inf"}, false, {}, {}};
  for (const char* text : {"-9999", "m", "999999999.9", "inf"}) CHECK(reread(text, sentinels).empty());
  for (const char* text : {"9999", "-99999", "1999999999.9"}) CHECK(reread(text, sentinels) == text);
}

}  // namespace
}  // namespace fanfold
