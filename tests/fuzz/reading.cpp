#include "../unit/reading_model.h"
#include "targets.h"

namespace fanfold::fuzz {
namespace {

using namespace reading_model;

Dice dice_from(std::string_view& bytes) { return Dice(std::hash<std::string>()(take_line(bytes))); }

Resources on_one_thread(Resources resources) {
  resources.threads = 1;
  return resources;
}

// The rows that a recipe keeps and the columns that it adds, then the lines that it rejects.
std::vector<Cells> derive(const Stored& file, const Derivation::Recipe& recipe, size_t block_size) {
  Input input;
  input.files = {file.path()};
  input.reading.skip = 0;
  input.reading.rules.pad = true;
  input.reading.quote = std::nullopt;
  Table source(input, {1, 64 << 20, "", block_size});
  const Derivation derivation(source.header(), recipe, {});
  const std::vector<size_t> all = all_columns(derivation.header().size());
  std::vector<Cells> found;
  Collected rejects;
  Job job;
  job.demand.valued = all;
  job.derivation = &derivation;
  job.rejects = &rejects;
  job.make_step = [&](unsigned) {
    return [&](Rows& rows, Selection selection, Parcel& parcel) {
      pack_values(all, rows, selection, parcel.text);
    };
  };
  job.deliver = [&](Parcel& parcel) { unpack_values(parcel.text.view(), all.size(), found); };
  run_job(source, job);
  take_notices();
  for (const oracle::Row& row : oracle::parse(rejects.text).rows) found.push_back({row.values[1]});
  return found;
}

}  // namespace

// A line that seeds the options, then rows.
void scanner(std::string_view bytes) {
  Dice dice = dice_from(bytes);
  RandomTable shape(dice);
  shape.width = 1 + dice.below(4);
  Input input = input_for(shape, dice);
  if (dice.one_in(8)) input.rows = dice.below(5);
  const std::string text = shape.header().append(bytes);
  const size_t parts = dice.among({1, 1, 2, 5});
  const Stored file(text, parts == 1 && dice.one_in(2));
  input.files = {file.path()};
  const std::vector<size_t> wanted = any_columns(shape.width, dice);
  const bool sets_aside = dice.one_in(2);
  Result expected, found;
  model(text, file.path(), input, wanted, sets_aside, expected);
  for (size_t index = 1; index <= parts && found.failure.empty(); ++index) {
    if (parts > 1) input.part = Part{index, parts};
    read(input, on_one_thread(any_resources(dice, text.size())), wanted, sets_aside, found);
  }
  require(found.failure == expected.failure, "the fault is where libcsv finds it");
  require(found.rows == expected.rows && found.rejects == expected.rejects, "the rows are libcsv's");
}

// A line that seeds the options, then a file whose separator and header are to be found.
void table(std::string_view bytes) {
  Dice dice = dice_from(bytes);
  const Stored file(bytes);
  Input input;
  input.files = {file.path()};
  input.reading.rules = {dice.one_in(2), dice.one_in(4)};
  Projection::Choice choice;
  choice.separator = dice.among(usual_separators);
  choice.trims = dice.one_in(2);
  std::string written;
  try {
    written = project(input, on_one_thread(any_resources(dice, bytes.size())), choice, {});
  } catch (const Error&) {
    return;
  }
  if (written.empty()) return;
  const Header header = Table(input, {}).header();
  Result first, second;
  read(input, {}, all_columns(header.size()), false, first);
  const Stored copy(written);
  Input back;
  back.files = {copy.path()};
  require(Table(back, {}).header().names() == header.names(), "the header reads back");
  read(back, {}, all_columns(header.size()), false, second);
  require(second.failure.empty() && second.rows == first.rows, "the rows read back");
}

// An expression, then rows for the columns a, b and c.
void expression(std::string_view bytes) {
  const std::string text = take_line(bytes);
  const Stored file("a,b,c\n" + std::string(bytes));
  constexpr size_t whole = 1 << 16;
  for (const Derivation::Recipe& recipe :
       {Derivation::Recipe{{}, false, {"d= " + text}}, {{text}, false, {}}}) {
    std::vector<Cells> kept;
    try {
      kept = derive(file, recipe, whole);
    } catch (const UsageError&) {
      continue;
    }
    require(kept == derive(file, recipe, 8), "a row's result does not depend on its batch");
    if (recipe.conditions.empty()) continue;
    const std::vector<Cells> others = derive(file, {{text}, true, {}}, whole);
    const auto is_row = [](const Cells& cells) { return cells.size() > 1; };
    require(kept.size() + std::ranges::count_if(others, is_row) == derive(file, {}, whole).size(),
            "each row is kept, left to -v or rejected");
  }
}

}  // namespace fanfold::fuzz
