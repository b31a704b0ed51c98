#include <doctest/doctest.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <numeric>

#include "job/projection.h"
#include "job/table_output.h"
#include "libcsv_oracle.h"
#include "random_table.h"
#include "table/kernels.h"

namespace fanfold {
namespace {

using Cells = std::vector<std::string>;

// Text that can be opened by name, as a regular file or as a pipe.
class Stored {
 public:
  explicit Stored(std::string_view text, bool as_pipe = false) {
    if (!as_pipe) {
      file_ = File(memfd_create("table", 0), "table");
      file_.write(text);
      return;
    }
    int ends[2];
    REQUIRE(pipe(ends) == 0);
    file_ = File(ends[0], "pipe");
    file_.enlarge_pipe();
    REQUIRE(text.size() < static_cast<size_t>(fcntl(ends[0], F_GETPIPE_SZ)));
    File(ends[1], "pipe").write(text);
  }

  std::string path() const { return fmt::format("/dev/fd/{}", file_.descriptor()); }
  std::string text() const { return file_.read_at(file_.status().st_size, 0); }

 private:
  File file_;
};

class Collected : public Output {
 public:
  void write(std::string_view bytes) override { text += bytes; }
  void finish() override {}

  std::string text;
};

// What comes of reading: the values of some columns, and where the bad rows are, as "path:line".
struct Result {
  std::vector<Cells> rows;
  std::string failure;
  std::vector<Cells> rejects;  // each with its text
  uint64_t blank_rows = 0;
};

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

// Blocks small enough to cut every construct, on any back end and any number of threads.
Resources any_resources(Dice& dice, size_t text_size) {
  const std::vector<const Kernels*> available = available_kernels();
  force_kernels(*available[dice.below(available.size())]);
  Resources resources;
  resources.threads = dice.among({1, 1, 1, 2, 4});
  resources.block_size = 1 + text_size / 200 + dice.below(dice.among({1, 10, 130, 1000, 300'000}));
  return resources;
}

struct RestoredKernels {
  const Kernels& before = kernels();
  ~RestoredKernels() { force_kernels(before); }
};

Input input_for(const RandomTable& table, Dice& dice) {
  Input input;
  input.reading.separator = table.separator;
  input.reading.quote = table.quote;
  input.reading.skip = 0;
  input.reading.keep_spaces = dice.one_in(4);
  input.reading.rules = {dice.one_in(3), dice.one_in(3)};
  return input;
}

std::vector<size_t> all_columns(size_t width) {
  std::vector<size_t> columns(width);
  std::iota(columns.begin(), columns.end(), 0);
  return columns;
}

std::vector<size_t> any_columns(size_t width, Dice& dice) {
  if (dice.one_in(3)) return all_columns(width);
  std::vector<size_t> columns(1 + dice.below(4));
  for (size_t& column : columns) column = dice.below(width);
  return columns;
}

std::string value_of(const oracle::Row& row, size_t column, const Reading& reading) {
  if (column >= row.values.size()) return {};
  if (!reading.keep_spaces) return row.values[column];
  const std::string& cell = row.spellings[column];
  const size_t first = cell.find_first_not_of(" \t");
  if (first == cell.npos) return cell;
  return cell.substr(0, first) + row.values[column] + cell.substr(cell.find_last_not_of(" \t") + 1);
}

// The rules for blank rows and cell counts, on libcsv's rows of one file, whose first is its header.
void model(std::string_view text, const std::string& path, const Input& input,
           const std::vector<size_t>& columns, bool sets_aside, Result& result) {
  const Reading& reading = input.reading;
  const oracle::Parsed parsed = oracle::parse(text, *reading.separator, *reading.quote);
  const size_t width = parsed.rows[0].values.size();
  uint64_t allowed = input.rows.value_or(UINT64_MAX);
  uint64_t blank_rows = 0;
  for (const oracle::Row& row : std::span(parsed.rows).subspan(reading.has_header ? 1 : 0)) {
    if (allowed == 0 || !result.failure.empty()) return;
    const bool blank = row.text.find_first_not_of({' ', '\t', *reading.separator}) == row.text.npos;
    if (blank && !reading.rules.keep_blank) {
      blank_rows += row.values.size() >= width;
      continue;
    }
    --allowed;
    result.blank_rows += std::exchange(blank_rows, 0);
    bool bad = row.values.size() < width && !reading.rules.pad && !blank;
    for (size_t extra = width; extra < row.values.size(); ++extra) bad |= !row.values[extra].empty();
    const std::string place = fmt::format("{}:{}", path, row.line);
    if (bad && sets_aside) {
      result.rejects.push_back({place, row.text});
    } else if (bad) {
      result.failure = place;
    } else {
      Cells& cells = result.rows.emplace_back();
      for (const size_t column : columns) cells.push_back(value_of(row, column, reading));
    }
  }
  if (parsed.malformed_line && allowed > 0 && result.failure.empty()) {
    result.failure = fmt::format("{}:{}", path, *parsed.malformed_line);
  }
}

// Passes each value on behind its size, so that no writer of ours is involved.
void pack_values(const std::vector<size_t>& columns, Rows& rows, Selection selection, Buffer& out) {
  for (const uint32_t& row : selection) {
    for (const size_t column : columns) {
      std::string_view value;
      rows.values(column, {&row, 1}, &value);
      out.set_end(store(out.room(sizeof(size_t)), value.size()));
      out.append(value);
    }
  }
}

void unpack_values(std::string_view packed, size_t width, std::vector<Cells>& rows) {
  while (!packed.empty()) {
    for (std::string& cell : rows.emplace_back(width)) {
      cell = packed.substr(sizeof(size_t), load<size_t>(packed.data()));
      packed.remove_prefix(sizeof(size_t) + cell.size());
    }
  }
}

void read(const Input& input, const Resources& resources, const std::vector<size_t>& columns, bool sets_aside,
          Result& result) {
  Collected rejects;
  Job job;
  job.demand.valued = columns;
  job.rejects = sets_aside ? &rejects : nullptr;
  job.make_step = [&](unsigned) {
    return [&](Rows& rows, Selection selection, Parcel& parcel) {
      pack_values(columns, rows, selection, parcel.text);
    };
  };
  job.deliver = [&](Parcel& parcel) { unpack_values(parcel.text.view(), columns.size(), result.rows); };
  try {
    Table table(input, resources);
    run_job(table, job);
  } catch (const Error& error) {
    const std::string message = error.what();
    result.failure = message.substr(0, message.find(": "));
  }
  for (const oracle::Row& row : oracle::parse(rejects.text).rows) {
    result.rejects.push_back({row.values[0] + ":" + row.values[1], row.values[3]});
  }
  for (const std::string& notice : take_notices()) {
    if (notice.starts_with("skipped ")) result.blank_rows += std::stoull(notice.substr(8));
  }
}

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
      text += quote + filler(dice.among<std::string>({"y", quote + quote})) + quote + table.separator + "z\n";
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

std::string project(const Input& input, const Resources& resources, const Projection::Choice& choice,
                    Destination destination) {
  const Stored written("");
  destination.path = written.path();
  Table table(input, resources);
  const Projection projection(table, table.header(), choice);
  TableOutput output(destination, projection.header_row(), choice.separator, resources);
  Job job = projection.job();
  output.receive(job);
  run_job(table, job);
  output.finish();
  take_notices();
  return written.text();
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
}  // namespace fanfold
