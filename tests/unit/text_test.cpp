#include "base/text.h"

#include <doctest/doctest.h>
#include <utf8proc.h>

#include <random>

#include "base/error.h"
#include "base/regex.h"
#include "base/text_needle.h"
#include "expr/matcher.h"

namespace fanfold {
namespace {

std::string mapped(const std::string& text, int options) {
  uint8_t* result = nullptr;
  const auto size = utf8proc_map(reinterpret_cast<const uint8_t*>(text.data()), text.size(), &result,
                                 static_cast<utf8proc_option_t>(options | UTF8PROC_STABLE));
  std::string copy(result, result + size);
  std::free(result);
  return copy;
}

std::string random_text(std::mt19937& random, const std::vector<std::string>& pieces, size_t most) {
  std::string text;
  for (size_t count = random() % (most + 1); count > 0; --count) text += pieces[random() % pieces.size()];
  return text;
}

TEST_CASE("line ends are counted, and bytes beyond ASCII found, at any length") {
  std::mt19937 random(9);
  for (int round = 0; round < 2000; ++round) {
    std::vector<std::string> pieces{"\n", "\r", "\r\n", "a", "some text"};
    pieces.resize(1 + round % pieces.size());
    std::string text = random_text(random, pieces, 600);
    const bool after_cr = random() % 2 == 0;
    uint64_t expected = 0;
    for (size_t at = 0; at < text.size(); ++at) {
      if (text[at] == '\r' || (text[at] == '\n' && !(at == 0 ? after_cr : text[at - 1] == '\r'))) ++expected;
    }
    REQUIRE(count_line_ends(text, after_cr) == expected);
    REQUIRE(is_ascii(text));
    REQUIRE(!is_ascii(text.insert(random() % (text.size() + 1), "\x80")));
  }
}

TEST_CASE("every character folds as utf8proc has it") {
  for (int32_t code = 0; code < 0x30000; ++code) {
    if (!utf8proc_codepoint_valid(code)) continue;
    std::array<uint8_t, 4> bytes;
    const std::string text(bytes.begin(), bytes.begin() + utf8proc_encode_char(code, bytes.data()));
    REQUIRE_MESSAGE(
        fold_case(text) == mapped(mapped(text, UTF8PROC_DECOMPOSE), UTF8PROC_CASEFOLD | UTF8PROC_COMPOSE),
        code);
  }
}

TEST_CASE("folding joins forms and keeps invalid bytes") {
  CHECK(fold_case("@AZ[`az{ The Quick Brown") == "@az[`az{ the quick brown");
  CHECK(fold_case("PEARS") == "pears");
  CHECK(fold_case("CAFE\u0301") == "caf\u00E9");
  CHECK(fold_case("Straße") == "strasse");
  CHECK(fold_case("\u03B1\u0345\u0301") == fold_case("\u03B1\u0301\u0345"));
  CHECK(fold_case("A\xC9 É\xFF") == "a\xC9 é\xFF");
}

TEST_CASE("an invalid byte is one character") {
  const std::string text = "aé\xE2\x82漢z";
  CHECK(character_count(text) == 6);
  CHECK(character_offset(text, 3) == 4);
  CHECK(character_offset(text, 5) == 8);
  CHECK(character_offset(text, 7) == 9);
  CHECK(display_width(text) == 7);
  CHECK(utf8_length("漢z") == 3);
  for (const char* invalid : {"", "\xC0\x80", "\xED\xA0\x80", "\xF4\x90\x80\x80", "\xE2\x82"})
    CHECK(utf8_length(invalid) == 0);
  CHECK(printable("é\x1B[m\n\x7F\xC2\x9B\xFF") == "é\\x1b[m\\n\\x7f\\u009b\\xff");
}

TEST_CASE("regular expressions match invalid bytes") {
  CHECK(Regex("^caf.$").search("caf\xE9"));
  CHECK(Regex("f\xE9").search("caf\xE9"));
  CHECK(!Regex("é").search("caf\xE9"));
  CHECK(!Regex("\xA9").search("é"));
  Buffer out;
  Regex("(.)-").replace_all("\xE9-é-\x80", "<\\1>", out);
  CHECK(out.view() == "<\xE9><é>\x80");
  CHECK_THROWS_AS(Regex("a("), UsageError);
}

TEST_CASE("a needle is found where find() finds it") {
  std::mt19937 random(1);
  for (int round = 0; round < 10000; ++round) {
    const std::vector<std::string> pieces{"a", "A", "b", "@", "`"};
    const std::string part = random_text(random, pieces, 5), text = random_text(random, pieces, 100);
    const std::string padded = text + part + std::string(padding, 'a');
    INFO(part, " in ", text);
    REQUIRE(Needle(part).is_in({padded.data(), text.size()}) == (text.find(part) != text.npos));
    REQUIRE(Needle(part, true).is_in({padded.data(), text.size()}) ==
            (fold_case(text).find(fold_case(part)) != text.npos));
  }
}

TEST_CASE("cells that are searched together match as each does alone") {
  std::mt19937 random(3);
  const std::vector<std::string> letters{"a", "a", "b",  "b",  "c", "1",   "2",
                                         " ", "-", "\r", "\n", "é", "\xE9"};
  const std::vector<std::string> parts{
      "a",   "b",   "[ab]", "\\d",   "|",    ".",           "[^a]",         "\\s",     "\\W",  "\\D",
      "\\b", "\\B", "^",    "$",     "^",    "$",           "c*",           "(?s:.)",  "\\n",  "\\r",
      "\\A", "\\z", "\\C",  "(?-m)", "(?m)", "[[:space:]]", "[[:^alpha:]]", "\\P{Nd}", "[^c]+"};
  for (int round = 0; round < 600; ++round) {
    const Regex regex(random_text(random, parts, 5), round % 3 == 0);
    expr::Matcher matcher(regex);
    for (int batch = 0; batch < 4; ++batch) {
      Arena arena;
      std::array<std::string_view, 150> cells;
      for (std::string_view& cell : cells)
        cell = arena.copy(random_text(random, letters, batch == 3 ? 18 : 7));
      std::array<bool, cells.size()> matches{}, expected{};
      matcher.search(cells, matches.data());
      std::ranges::transform(cells, expected.begin(),
                             [&](std::string_view cell) { return regex.search(cell); });
      REQUIRE_MESSAGE(matches == expected, regex.pattern());
    }
  }
}

TEST_CASE("a matcher's shortcuts never change what RE2 says") {
  std::mt19937 random(2);
  const std::vector<std::string> letters{"a",      "b", "K", "k",    "s", "\u212A",
                                         "\u017F", "é", "É", "\xE9", "-", "1"};
  std::vector<std::string> parts = letters;
  parts.insert(parts.end(), {"|", ".", "a*", "b?", "(ab|s)", "[ak]", "[^a]", "\\d+", "^", "$", "(?i)",
                             "\\x{212A}", "\\."});
  for (int round = 0; round < 300; ++round) {
    const Regex regex(random_text(random, parts, 5), round % 3 == 0);
    expr::Matcher matcher(regex);
    for (int cell = 0; cell < 500; ++cell) {
      Arena arena;
      const std::string_view text = arena.copy(random_text(random, letters, cell % 2 == 0 ? 3 : 20));
      INFO(regex.pattern(), " on ", text);
      bool matches = false;
      matcher.search({&text, 1}, &matches);
      REQUIRE(matches == regex.search(text));
      Buffer quick, plain;
      regex.replace_all(text, "x", plain);
      REQUIRE((matcher.replace_all(text, "x", quick) ? quick.view() : text) == plain.view());
    }
  }
}

}  // namespace
}  // namespace fanfold
