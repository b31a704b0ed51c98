#include "base/text.h"

#include <doctest/doctest.h>
#include <re2/re2.h>
#include <utf8proc.h>

#include <functional>
#include <random>

#include "base/error.h"
#include "base/letter_case.h"
#include "base/regex.h"
#include "base/text_needle.h"
#include "expr/replacer.h"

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

std::string encoded(int32_t code) {
  std::array<uint8_t, 4> bytes;
  return {bytes.begin(), bytes.begin() + utf8proc_encode_char(code, bytes.data())};
}

std::string folded_by_utf8proc(const std::string& text) {
  return mapped(mapped(text, UTF8PROC_DECOMPOSE), UTF8PROC_CASEFOLD | UTF8PROC_COMPOSE);
}

TEST_CASE("every character changes case as utf8proc has it, and folds so also when it is taken apart") {
  Buffer lower, upper;
  for (int32_t code = 0; code < 0x30100; ++code) {
    if (!utf8proc_codepoint_valid(code)) continue;
    const std::string text = encoded(code), expected = folded_by_utf8proc(text);
    lower.clear();
    upper.clear();
    to_lower(text, lower);
    to_upper(text, upper);
    const bool agrees =
        fold_case(text) == expected && fold_case(mapped(text, UTF8PROC_DECOMPOSE)) == expected &&
        lower.view() == encoded(utf8proc_tolower(code)) && upper.view() == encoded(utf8proc_toupper(code));
    REQUIRE_MESSAGE(agrees, code);
  }
}

TEST_CASE("mixed text folds as utf8proc has it, between its invalid bytes") {
  std::mt19937 random(4);
  const std::vector<std::string> pieces{"A",      "e",      " ",      "É",          "ß",         "ŉ",
                                        "İ",      "Ⱥ",      "\u0301", "\u0323",     "\u0345",    "\u0338",
                                        "=",      "ᾼ",      "Σ",      "ΐ",          "\u1100",    "\u1161",
                                        "\u11A8", "가",     "\u0928", "\u093C",     "\u094D",    "\u0F73",
                                        "\u0B47", "\u0B3E", "🙂",   "\U0001D160", "\U000E0100"};
  for (int round = 0; round < 5000; ++round) {
    const std::string a = random_text(random, pieces, 12), b = random_text(random, pieces, 12);
    const auto joined = [](std::string left, const std::string& right) {
      return left.append("\xC9\xFF").append(right);
    };
    REQUIRE(fold_case(joined(a, b)) == joined(folded_by_utf8proc(a), folded_by_utf8proc(b)));
  }
}

TEST_CASE("UTF-8 is valid where utf8proc says so") {
  std::mt19937 random(5);
  const std::vector<std::string> valid{"a",    "plain text", "é",      "漢",
                                       "🙂", "\u0800",     "\uD7FF", "\U0010FFFF"};
  const std::vector<std::string> bytes{"\x7F", "\x80", "\x8F", "\x90", "\x9F", "\xA0", "\xBF",
                                       "\x80", "\xBF", "\xC0", "\xC1", "\xC2", "\xDF", "\xE0",
                                       "\xED", "\xEF", "\xF0", "\xF4", "\xF5", "\xF8"};
  for (int round = 0; round < 40'000; ++round) {
    const std::string text =
        random_text(random, valid, 12) + random_text(random, bytes, 4) + random_text(random, valid, 12);
    size_t prefix = text.size(), count = 0;
    for (size_t at = 0; at < text.size(); ++count) {
      int32_t code = 0;
      const auto size =
          utf8proc_iterate(reinterpret_cast<const uint8_t*>(&text[at]), text.size() - at, &code);
      if (size < 0) prefix = std::min(prefix, at);
      at += size < 0 ? 1 : size;
    }
    REQUIRE_MESSAGE((valid_utf8_prefix(text) == prefix && character_count(text) == count), printable(text));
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
  out.clear();
  Regex("\\B").replace_all("5é 5\xFF", "_", out);
  CHECK(out.view() == "5é_ 5\xFF_");
  CHECK_THROWS_AS(Regex("a("), UsageError);
}

TEST_CASE("a needle is found where find() finds it") {
  std::mt19937 random(1);
  for (int round = 0; round < 10000; ++round) {
    const std::vector<std::string> pieces{"a", "A", "b", "@", "`"};
    const std::string part = random_text(random, pieces, 5), text = random_text(random, pieces, 100);
    const std::string padded = text + part + std::string(padding, 'a');
    INFO(part, " in ", text);
    const size_t from = random() % (text.size() + 1);
    REQUIRE(Needle(part).find({padded.data(), text.size()}, from) == text.find(part, from));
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
    expr::FixedReplacer replacer(regex, "x");
    for (int cell = 0; cell < 500; ++cell) {
      Arena arena;
      const std::string_view text = arena.copy(random_text(random, letters, cell % 2 == 0 ? 3 : 20));
      INFO(regex.pattern(), " on ", text);
      bool matches = false;
      matcher.search({&text, 1}, &matches);
      REQUIRE(matches == regex.search(text));
      Buffer quick, plain;
      regex.replace_all(text, "x", plain);
      REQUIRE((replacer.replace(text, quick) ? quick.view() : text) == plain.view());
    }
  }
}

// On enough cells for the shortcuts to be prepared.
void require_replacing_as_re2(const std::string& pattern, bool ignores_case, const std::string& with,
                              const std::function<std::string(int cell)>& make_cell) {
  RE2::Options options(RE2::Quiet);
  options.set_case_sensitive(!ignores_case);
  const RE2 oracle(pattern, options);
  if (RE2::MaxSubmatch(with) > oracle.NumberOfCapturingGroups()) return;
  expr::FixedReplacer replacer(Regex(pattern, ignores_case), with);
  Arena arena;
  Buffer made;
  for (int cell = 0; cell < 700; ++cell) {
    std::string expected = make_cell(cell);
    const std::string_view text = arena.copy(expected);
    RE2::GlobalReplace(&expected, oracle, with);
    // RE2 lets \B match within a character.
    if (!is_valid_utf8(expected)) continue;
    made.clear();
    if ((replacer.replace(text, made) ? made.view() : text) != expected)
      FAIL(pattern, " with ", with, " on ", text, " gives ", made.view());
  }
}

TEST_CASE("replacing word by word gives what RE2's GlobalReplace does") {
  std::mt19937 random(8);
  const std::vector<std::string> pieces{"ask", "ASK", "a\u017F\u212A", "no", "x", "7", "é", "-", " ", " ",
                                        "\n",  "\t"};
  const std::vector<std::string> parts{"ask",  "no",     "(ask|no)", "\\b",  "\\b", "\\B",        "\\w+",
                                       "\\d?", "[a-x]*", "é?",       "-",    "|",   "^",          "$",
                                       ".",    " ",      "\\s",      "[^x]", "\\W", "[[:space:]]"};
  for (int round = 0; round < 300; ++round) {
    const std::string pattern =
        random_text(random, parts, 2).append(parts[round % 3]).append(random_text(random, parts, 2));
    require_replacing_as_re2(pattern, round % 2 == 0, "<\\0>",
                             [&](int) { return random_text(random, pieces, 40); });
  }
}

TEST_CASE("replacing by bytes or by shapes gives what RE2's GlobalReplace does") {
  std::mt19937 random(6);
  std::vector<std::string> letters{"a", "b", "c", "e", "f", "g", "j",  "k", "r",     "s",
                                   "z", "B", "C", "G", "K", "0", "1",  "2", "3",     "9",
                                   " ", "-", "+", "]", "{", "_", "\n", "é", "\u212A"};
  const std::vector<std::string> atoms{"b",
                                       "K",
                                       "2",
                                       ".",
                                       "é",
                                       "\\d",
                                       "\\s",
                                       "\\W",
                                       "\\+",
                                       "\\{2}",
                                       "[{2}]",
                                       "[]{2}]",
                                       "[^]a]",
                                       "[^^]",
                                       "[b-j]",
                                       "[^1-8]",
                                       "[C-a]",
                                       "[+]",
                                       "[[:xdigit:]]",
                                       "[[{2}]",
                                       "[A-[:digit:]]",
                                       "\\pL",
                                       "\\p{Lu}",
                                       "\\x62",
                                       "\\062",
                                       "[\u2100-\u2200]",
                                       "\\Q{2}\\E",
                                       "(\\w)",
                                       "(a|1)",
                                       "\\b",
                                       "^",
                                       "$"};
  const std::vector<std::string> counts{"", "", "+", "+", "*", "?", "{2}", "{1,3}", "+?", "|"};
  const std::vector<std::string> replacements{"",          "x",     "<->", "eight by", "more than that",
                                              "(\\0\\\\)", "\\1\\1"};
  const auto any = [&](const std::vector<std::string>& choices) {
    return choices[random() % choices.size()];
  };
  for (int round = 0; round < 1200; ++round) {
    std::string pattern;
    for (int part = round % 3; part >= 0; --part) pattern += any(atoms) + any(counts);
    // With few letters, shapes come again.
    std::ranges::shuffle(letters, random);
    const std::vector few(letters.begin(), letters.begin() + (round % 5 == 0 ? 5 : letters.size()));
    require_replacing_as_re2(pattern, round % 4 == 0, any(replacements),
                             [&](int cell) { return random_text(random, few, cell % 8 == 0 ? 40 : 3); });
  }
}

}  // namespace
}  // namespace fanfold
