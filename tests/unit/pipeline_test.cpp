#include <doctest/doctest.h>
#include <fmt/core.h>

#include <algorithm>

#include "reading_model.h"

namespace fanfold::reading_model {
namespace {

void require_same(const std::vector<Cells>& found, const std::vector<Cells>& expected) {
  const auto [left, right] = std::ranges::mismatch(found, expected);
  const auto shown = [](auto row, const std::vector<Cells>& rows) {
    std::string text;
    for (const std::string& cell : row == rows.end() ? Cells{} : *row) text += "<" + cell + ">";
    return text;
  };
  const auto place = left - found.begin();
  INFO("row ", place);
  REQUIRE(shown(left, found) == shown(right, expected));
  REQUIRE(found.size() == expected.size());
}

void require_same(const Result& found, const Result& expected) {
  REQUIRE(found.failure == expected.failure);
  require_same(found.rows, expected.rows);
  require_same(found.rejects, expected.rejects);
}

struct RestoredKernels {
  const Kernels& before = kernels();
  ~RestoredKernels() { force_kernels(before); }
};

void check_reading(const std::string& text, Input input, size_t width, Dice& dice) {
  const Stored file(text, dice.one_in(3));
  input.files = {file.path()};
  const std::vector<size_t> columns = any_columns(width, dice);
  const bool sets_aside = dice.one_in(2);
  const Resources resources = any_resources(dice, text.size());
  INFO("kernels ", std::string(kernels().name), ", blocks of ", resources.block_size, ", text:\n", text);
  Result expected, found;
  model(text, file.path(), input, columns, sets_aside, expected);
  read(input, resources, columns, sets_aside, found);
  require_same(found, expected);
  if (expected.failure.empty()) REQUIRE(found.blank_rows == expected.blank_rows);
}

size_t any_row_count(const RandomTable& table, Dice& dice) {
  // Now and then more than one batch of them.
  const size_t bytes = dice.one_in(30) ? 20'000 : 1500;
  return dice.below(2 + bytes / (table.width * (1 + table.longest / 2)));
}

void allow_bad_rows(RandomTable& table, Dice& dice) {
  table.ragged = dice.among({0, 3, 40});
  table.malformed = dice.among({0, 0, 60});
}

// Runs `test` on a table and its dice for each seed. FANFOLD_TEST_ROUNDS multiplies their number.
template <class Test>
void for_each_table(unsigned count, Test test) {
  const RestoredKernels restored;
  const char* rounds = std::getenv("FANFOLD_TEST_ROUNDS");
  for (unsigned seed = 0; seed < count * (rounds == nullptr ? 1 : std::stoul(rounds)); ++seed) {
    CAPTURE(seed);
    Dice dice(seed);
    RandomTable table(dice);
    test(table, dice);
  }
}

TEST_CASE("pipeline: values, bad rows and their lines are libcsv's") {
  for_each_table(1500, [](RandomTable& table, Dice& dice) {
    allow_bad_rows(table, dice);
    Input input = input_for(table, dice);
    input.reading.has_header = !dice.one_in(5);
    if (dice.one_in(5)) input.rows = dice.below(30);
    check_reading(table.header() + table.rows(any_row_count(table, dice)), input, table.width, dice);
  });
}

TEST_CASE("pipeline: any jumble of the bytes that matter is read as libcsv reads it") {
  for_each_table(2000, [](RandomTable& table, Dice& dice) {
    table.width = 1 + dice.below(3);
    // The filler moves the jumble over the edge of a 64-byte word.
    std::string text = table.header() + std::string(dice.below(70), dice.among("a \n"));
    const std::string bytes = {table.quote, table.quote, table.separator, ' ', '\t', '\r', '\n', 'a', '\0'};
    for (size_t left = dice.below(30); left > 0; --left) text += dice.among(bytes);
    check_reading(text, input_for(table, dice), table.width, dice);
  });
}

TEST_CASE("pipeline: the parts of several files are the whole, and the first to fail names the line") {
  for_each_table(300, [](RandomTable& table, Dice& dice) {
    allow_bad_rows(table, dice);
    Input input = input_for(table, dice);
    input.from_list = dice.one_in(8);
    if (dice.one_in(10)) input.rows = dice.below(10);
    const std::vector<size_t> columns = any_columns(table.width, dice);
    const bool sets_aside = dice.one_in(2);
    std::vector<Stored> files;
    Result expected, found;
    size_t size = 0;
    for (size_t left = dice.among({1, 1, 2, 5}); left > 0; --left) {
      const std::string rows = table.rows(dice.one_in(2) ? dice.below(4) : any_row_count(table, dice));
      const std::string text = dice.one_in(10) ? "" : table.header() + rows;
      input.files.push_back(files.emplace_back(text).path());
      if (!text.empty()) model(text, input.files.back(), input, columns, sets_aside, expected);
      size += text.size();
    }
    // With a small input, a cut after every byte.
    const size_t parts = size < 100 ? size + 2 : 1 + dice.below(16);
    for (size_t index = 1; index <= parts && found.failure.empty(); ++index) {
      input.part = Part{index, parts};
      read(input, any_resources(dice, size), columns, sets_aside, found);
    }
    require_same(found, expected);
    if (expected.failure.empty()) REQUIRE(found.blank_rows >= expected.blank_rows);
  });
}

TEST_CASE("pipeline: a cut far inside a cell full of rows, or far behind the last quote, is exact") {
  for_each_table(8, [](RandomTable& table, Dice& dice) {
    table.width = 2;
    table.quoted = table.odd_bytes = 0;
    const std::string quote(1, table.quote);
    const auto filler = [&](const std::string& cell) {
      std::string rows;
      for (const size_t size = dice.below(150'000); rows.size() < size;) {
        rows.append(std::string(200, 'x') + table.separator + cell).append(table.line_end);
      }
      return rows;
    };
    // Inside quotes or outside, a pair of quotes makes sense.
    std::string text = table.header();
    for (int left = 3; left > 0; --left) {
      text += filler(dice.among<std::string>({"y", quote + quote, "12" + quote}));
      const std::string inner = filler(dice.among<std::string>({"y", quote + quote}));
      text += fmt::format("{0}{1}{0}{2}z\n", quote, inner, table.separator);
    }
    Input input = input_for(table, dice);
    const Stored file(text);
    input.files = {file.path()};
    Result expected, found;
    model(text, file.path(), input, {0, 1}, false, expected);
    REQUIRE(expected.failure.empty());
    for (size_t index = 1; index <= 7; ++index) {
      input.part = Part{index, 7};
      read(input, any_resources(dice, text.size()), {0, 1}, false, found);
    }
    require_same(found, expected);
  });
}

// A header that tempts a reader to see a title, a `sep=` line or another separator.
std::string awkward_header(RandomTable& table, Dice& dice) {
  std::string text;
  for (size_t column = 0; column < table.width; ++column) {
    const auto name = dice.among<std::string>(
        {"", "", "a", "a b", "a,b", "a;b", "a|b", "a\tb", "sep=", "sep=;", "sep=:", "\xEF\xBB\xBF", "a\nb"});
    const bool needs_quotes = column == 0 || name.find_first_of({table.separator, '\n'}) != name.npos;
    text += column == 0 ? std::string(" ") : std::string(1, table.separator);
    text += needs_quotes ? table.quote + name + table.quote : name;
  }
  return text.append(table.line_end);
}

TEST_CASE("pipeline: what is written has the same bytes for any blocks, and reads back as the same table") {
  for_each_table(1000, [](RandomTable& table, Dice& dice) {
    Input input = input_for(table, dice);
    if (input.reading.rules.pad) table.ragged = 5;
    std::string text = dice.one_in(2) ? table.header() : awkward_header(table, dice);
    text += table.rows(dice.one_in(2) ? dice.below(4) : any_row_count(table, dice));
    const Stored file(text);
    input.files = {file.path()};
    const std::vector<size_t> columns = any_columns(table.width, dice);
    Result expected, found;
    model(text, file.path(), input, columns, false, expected);
    if (!expected.failure.empty()) return;

    Projection::Choice choice;
    for (const size_t column : columns) choice.columns.push_back(fmt::format("${}", column + 1));
    choice.separator = dice.one_in(2) ? table.separator : dice.among(",;\t|: ");
    choice.trims = dice.one_in(4);
    const bool has_header = !dice.one_in(3);
    Destination destination;
    destination.start = has_header ? Destination::Start::header : Destination::Start::no_header;
    destination.keeps_spaces = input.reading.keep_spaces;
    const std::string written = project(input, any_resources(dice, text.size()), choice, destination);
    INFO("input:\n", text, "\noutput:\n", written);
    // One block with quotes in it takes other paths than many blocks, most of them without.
    for (const size_t block_size : {1 + text.size() / 100, text.size() + 1}) {
      REQUIRE(project(input, {1, 64 << 20, "", block_size}, choice, destination) == written);
    }

    const Stored copy(written);
    Input back;
    back.files = {copy.path()};
    back.reading.has_header = has_header;
    back.reading.keep_spaces = input.reading.keep_spaces;
    if (usual_separators.find(choice.separator) == usual_separators.npos) {
      back.reading.separator = choice.separator;
    }
    read(back, {}, all_columns(columns.size()), false, found);
    require_same(found, expected);
    if (!has_header) return;
    const oracle::Row header = oracle::parse(text, table.separator, table.quote).rows[0];
    Cells names;
    for (const size_t column : columns) names.push_back(header.values[column]);
    require_same({Table(back, {}).header().names()}, {names});
  });
}

}  // namespace
}  // namespace fanfold::reading_model
