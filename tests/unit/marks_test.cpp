#include "table/marks.h"

#include <doctest/doctest.h>

#include <random>

#include "base/number_parser.h"
#include "table/kernels.h"

namespace fanfold {
namespace {

// Plain text, with all that is hard to scan crowded around the edges of the scanner's chunks.
std::string text_with_busy_edges(std::mt19937& random) {
  static constexpr std::array plain{"abc", "a", ",", "\n"};
  static constexpr std::array busy{
      "\r\n", "\r",         ",",          "a\"",         ",\"\",", ",\"a,\r\nb\"\n",
      " ",    ",\"\"\"\",", ", \"a\" \n", ",\"a\"\"\",", "\"",     ",\""};
  constexpr size_t chunk_size = 4096;
  std::string text;
  for (size_t edge = chunk_size, last = chunk_size * (1 + random() % 4); edge <= last; edge += chunk_size) {
    while (text.size() < edge) text += plain[random() % plain.size()];
    text.resize(edge - random() % 12);
    const size_t kinds = 1 + random() % busy.size();
    for (size_t count = random() % 6; count > 0; --count) text += busy[random() % kinds];
  }
  return text;
}

struct Structure {
  std::vector<size_t> cell_ends, row_ends;
  std::optional<size_t> text_after_quote;
  bool has_doubled_quotes = false;

  bool operator==(const Structure&) const = default;
};

Structure byte_by_byte(std::string_view text, const Dialect& dialect) {
  Structure found;
  ParseState state = ParseState::cell_start;
  size_t after_quote = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const ParseState before = std::exchange(state, next_state(state, dialect.kind(text[at])));
    if (before == ParseState::after_quote) after_quote = at;
    found.has_doubled_quotes |= before == ParseState::after_quote && state == ParseState::quoted;
    if (state == ParseState::malformed) {
      found.text_after_quote = after_quote;
      break;
    }
    if (state != ParseState::cell_start || !dialect.ends_cell(text[at])) continue;
    found.cell_ends.push_back(at);
    if (text[at] != dialect.separator()) found.row_ends.push_back(at);
  }
  return found;
}

Structure structure_of(const Marks& marks) {
  Structure found{{}, {}, marks.text_after_quote, marks.has_doubled_quotes};
  for (size_t word = 0; word < marks.words; ++word) {
    REQUIRE(marks.ranks[word] == found.cell_ends.size());
    for (auto bits = marks.cell_ends[word]; bits != 0; bits &= bits - 1)
      found.cell_ends.push_back(word * 64 + std::countr_zero(bits));
    for (auto bits = marks.row_ends[word]; bits != 0; bits &= bits - 1)
      found.row_ends.push_back(word * 64 + std::countr_zero(bits));
  }
  return found;
}

TEST_CASE("each scanner carries its state from chunk to chunk") {
  std::mt19937 random(1);
  const Kernels& usual = kernels();
  for (int round = 0; round < 1000; ++round) {
    Arena arena;
    const std::string_view text = arena.copy(text_with_busy_edges(random));
    const Dialect dialect(',', round % 10 == 0 ? std::nullopt : std::optional('"'));
    const Structure expected = byte_by_byte(text, dialect);
    for (const Kernels* scanner : available_kernels()) {
      INFO(scanner->name, " in round ", round);
      force_kernels(*scanner);
      Marks marks;
      marks.scan(text, dialect);
      Structure found = structure_of(marks);
      // Quotes behind a malformed cell mean nothing.
      if (found.text_after_quote) found.has_doubled_quotes = expected.has_doubled_quotes;
      REQUIRE(found == expected);
      if (!found.text_after_quote) REQUIRE(marks.line_ends == count_line_ends(text));
    }
  }
  force_kernels(usual);
}

TEST_CASE("short numbers are read in vectors as they are one by one") {
  std::mt19937 random(7);
  for (const Kernels* candidate : available_kernels()) {
    size_t read = 0;
    for (int round = 0; round < 4000; ++round) {
      const Spelling spelling{{}, round % 2 == 0, {}, {}};
      Arena arena;
      std::vector<std::string_view> cells(random() % 80);
      for (std::string_view& cell : cells) {
        std::string text = random() % 3 == 0 ? "-" : "";
        for (size_t left = 1 + random() % 6; left > 0; --left) text += static_cast<char>('0' + random() % 10);
        if (random() % 2 == 0)
          text.insert(text.size() - random() % 2 * (random() % text.size()), 1, spelling.point());
        while (random() % 40 == 0)
          text.insert(random() % (text.size() + 1), 1, "-+.,/:e 09\xB0"[random() % 12]);
        if (random() % 60 == 0) text.resize(std::min<size_t>(text.size(), random() % 3));
        cell = arena.copy(text);
      }
      std::vector<Number> numbers(cells.size());
      const size_t count = candidate->parse_short_numbers(cells, spelling.point(), numbers.data());
      const NumberParser parser(spelling);
      for (size_t at = 0; at < count; ++at, ++read) {
        Number expected = Number::missing();
        if (!parser.parse(cells[at], arena, expected) || numbers[at].kind() != expected.kind() ||
            numbers[at].coefficient() != expected.coefficient() ||
            numbers[at].exponent() != expected.exponent()) {
          FAIL(candidate->name, " misreads ", cells[at]);
        }
      }
    }
    CHECK((read > 20'000) == candidate->name.starts_with("avx"));
  }
}

}  // namespace
}  // namespace fanfold
