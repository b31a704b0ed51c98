// The keyed tools against std::map, with budgets so small that every spill, partition and merge path runs.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>

#include "base/counters.h"
#include "keyed/grouping.h"
#include "keyed/key_table.h"
#include "keyed/results.h"
#include "keyed/sieve.h"
#include "keyed/states.h"
#include "random_table.h"
#include "scratch.h"

namespace fanfold {
namespace {

using Key = std::vector<std::string>;

struct Row {
  Key key;
  std::optional<int64_t> cents;
  std::string text;
};

// Bytes that the key encoding escapes, and sizes around those at which tables and sorting change their ways.
std::string any_text(Dice& dice, size_t variety, size_t prefix) {
  Dice own(dice.below(variety));
  std::string text(own.one_in(4) ? 0 : prefix, 'p');
  for (size_t left = own.below(own.one_in(20) ? 40 : 7); left > 0; --left)
    text += own.among(std::string_view("\0\1\2ab0123456789\xFF", 16));
  return text;
}

std::vector<Row> any_rows(Dice& dice, size_t count, size_t variety, size_t prefix) {
  const size_t hot_odds = dice.among<size_t>({0, 0, 1, 2});
  const size_t text_variety = dice.among<size_t>({3, 5000});
  std::vector<Row> rows(count);
  for (Row& row : rows) {
    row.key =
        dice.one_in(hot_odds) ? Key{"hot", ""} : Key{any_text(dice, variety, prefix), any_text(dice, 3, 0)};
    if (!dice.one_in(10)) row.cents = static_cast<int64_t>(dice.below(200'000)) - 100'000;
    row.text = any_text(dice, text_variety, 12);
  }
  if (dice.one_in(4)) std::ranges::stable_sort(rows, {}, &Row::key);
  return rows;
}

std::string decimal(std::optional<int64_t> cents) {
  if (!cents) return "";
  std::string text =
      fmt::format("{}{}.{:02}", *cents < 0 ? "-" : "", std::abs(*cents) / 100, std::abs(*cents) % 100);
  text.erase(text.find_last_not_of('0') + 1);
  return text.ends_with('.') ? text.substr(0, text.size() - 1) : text;
}

std::string line_of(const Row& row) {
  return fmt::format("{},{},{},{},x\n", row.key[0], row.key[1], decimal(row.cents), row.text);
}

void save(const std::string& path, const std::vector<Row>& rows) {
  std::string text = "a,b,v,t,x\n";
  for (const Row& row : rows) text += line_of(row);
  Scratch::put(path, text);
}

std::string model_of_aggregates(const std::vector<Row>& rows) {
  std::map<Key, std::vector<const Row*>> groups;
  for (const Row& row : rows) groups[row.key].push_back(&row);
  std::string text;
  for (const auto& [key, members] : groups) {
    std::optional<int64_t> sum, least, greatest;
    std::set<std::string> texts, amounts;
    for (const Row* row : members) {
      if (!row->text.empty()) texts.insert(row->text);
      if (!row->cents) continue;
      amounts.insert(decimal(row->cents));
      sum = sum.value_or(0) + *row->cents;
      least = std::min(least.value_or(INT64_MAX), *row->cents);
      greatest = std::max(greatest.value_or(INT64_MIN), *row->cents);
    }
    text += fmt::format("{},{},{},{},{},{},{},{},{},{}\n", key[0], key[1], members.size(), texts.size(),
                        amounts.size(), decimal(sum), decimal(least), decimal(greatest),
                        members.front()->text, members.back()->text);
  }
  return text;
}

// One seed's choices.
struct Trial {
  explicit Trial(unsigned seed) : dice(seed) {
    hash_bits_in_use = collides ? dice.among<uint64_t>({0, 7}) : UINT64_MAX;
  }
  ~Trial() { hash_bits_in_use = UINT64_MAX; }

  Scratch scratch;
  Dice dice;
  bool collides = dice.one_in(5);
  size_t count = collides ? 600 : dice.among<size_t>({0, 1, 300, 4000, 4000, 12'000});
  size_t variety = dice.among<size_t>({2, 50, 3000, 1'000'000});
  size_t prefix = dice.among<size_t>({0, 0, 9, 50});
  unsigned threads = dice.among<unsigned>({1, 3});
  Budget budget{dice.among<size_t>({20'000, 150'000, 600'000, 64 << 20}), dice.among<size_t>({0, 1 << 20}),
                threads};
  Resources resources{threads, 64 << 20, ".", dice.among<size_t>({2000, 30'000})};

  std::vector<Row> rows() { return any_rows(dice, count, variety, prefix); }
  static Input input(const std::string& path, std::optional<Part> part = {}) {
    Input input;
    input.files = {path};
    input.part = part;
    return input;
  }

  void aggregate(const Input& input, bool as_state, const std::string& path) const {
    const Request request{{"a,b"},
                          {{Function::count, ""},
                           {Function::distinct, "t,v"},
                           {Function::sum, "v"},
                           {Function::min, "v"},
                           {Function::max, "v"},
                           {Function::first, "t"},
                           {Function::last, "t"}},
                          {},
                          {},
                          {},
                          {}};
    Table table(input, resources);
    const BoundQuery bound(request, table, Derivation(table.header(), {}, {}));
    const Measures measures(bound.query);
    SortedRuns runs(budget, ".");
    Grouping grouping(bound, table.header(), measures, runs);
    run_job(table, grouping.job());
    grouping.finish();
    write({bound.query, {source_of(input)}}, measures, runs, as_state, path);
  }

  void merge(const std::vector<std::string>& paths, bool as_state, const std::string& path) const {
    States states(paths, !as_state, resources);
    const Measures measures(states.header().query);
    SortedRuns runs(budget, ".");
    states.read(measures, runs);
    write(states.header(), measures, runs, as_state, path);
  }

  void write(const StateHeader& header, const Measures& measures, SortedRuns& runs, bool as_state,
             const std::string& path) const {
    if (as_state) return write_state(header, measures, runs, *open_output(path));
    Destination destination{path};
    destination.start = Destination::Start::continuation;
    TableOutput out(destination, "", ',', resources);
    write_results(header.query, measures, runs, ',', out);
    out.finish();
  }

  // The rows of "data" whose key is unknown, and the others if `wants_both`.
  std::pair<std::string, std::string> sift(bool learns, bool wants_both) const {
    Sieve sieve(learns, {}, {}, budget, ".");
    if (!learns) {
      Table keys(input("keys"), resources);
      sieve.read_keys(keys, {0, 1});
    }
    Table table(input("data"), resources);
    const Projection projection(table, table.header(), {});
    const auto open = [&](const char* path) { return TableOutput({path}, "h,h\n", ',', resources); };
    TableOutput unknown = open("unknown"), known = open("known");
    run_job(table, sieve.job(projection, {0, 1}, {&unknown, wants_both ? &known : nullptr}));
    sieve.finish();
    unknown.finish();
    known.finish();
    return {Scratch::get("unknown").substr(4), Scratch::get("known").substr(4)};
  }
};

// Long texts would make a failure's message useless.
void require_same_text(const std::string& found, const std::string& expected) {
  const size_t at = std::ranges::mismatch(found, expected).in1 - found.begin();
  const size_t line = at == 0 ? 0 : expected.rfind('\n', at - 1) + 1;
  REQUIRE(found.substr(line, 300) == expected.substr(line, 300));
}

TEST_CASE("keyed: keys sort by their bytes, and repeats are marked") {
  for (unsigned seed = 0; seed < 60; ++seed) {
    CAPTURE(seed);
    Dice dice(seed);
    const auto variety = dice.among<size_t>({1, 30, 100'000}), prefix = dice.among<size_t>({0, 6, 7, 30});
    Arena arena;
    std::vector<std::string_view> keys(dice.among<size_t>({0, 1, 24, 25, 700, 5000}));
    std::vector<SortItem> items(keys.size()), spare(keys.size());
    for (uint32_t index = 0; index < keys.size(); ++index) {
      keys[index] = arena.copy(any_text(dice, variety, prefix));
      items[index].index = index;
    }
    sort_keys(items, spare.data(), [&](uint32_t index) { return keys[index]; });
    std::vector<std::string_view> expected = keys;
    std::ranges::sort(expected);
    for (size_t at = 0; at < items.size(); ++at) {
      REQUIRE((keys[items[at].index] == expected[at]));
      REQUIRE(items[at].note == (at > 0 && expected[at] == expected[at - 1]));
    }
  }
}

TEST_CASE("keyed: aggregates are those of a std::map, in one run and in merged parts") {
  const uint64_t spilled_before = counters.bytes_spilled;
  for (unsigned seed = 0; seed < 40; ++seed) {
    CAPTURE(seed);
    Trial trial(seed);
    const std::vector<Row> rows = trial.rows();
    save("data", rows);
    const std::string expected = model_of_aggregates(rows);
    trial.aggregate(Trial::input("data"), false, "result");
    require_same_text(Scratch::get("result"), expected);

    for (const uint64_t part : {1, 2, 3})
      trial.aggregate(Trial::input("data", Part{part, 3}), true, std::to_string(part));
    trial.merge({"3", "1"}, true, "ends");
    trial.merge({"ends", "2"}, false, "result");
    require_same_text(Scratch::get("result"), expected);
  }
  CHECK(counters.bytes_spilled > spilled_before);
}

TEST_CASE("keyed: a table that stops looking keys up gives the same") {
  Trial trial(1);
  hash_bits_in_use = UINT64_MAX;
  trial.budget = {6 << 20, 0, 1};
  trial.resources = {1, 64 << 20, "."};
  std::vector<Row> rows(70'000);
  for (size_t index = 0; index < rows.size(); ++index)
    rows[index] = {
        {std::to_string(index < 40'000 ? index : index % 7), ""}, index, std::to_string(index % 3)};
  save("data", rows);
  trial.aggregate(Trial::input("data"), false, "result");
  require_same_text(Scratch::get("result"), model_of_aggregates(rows));
}

TEST_CASE("keyed: threads that share their tables give the same") {
  for (const size_t memory : {size_t{12} << 20, size_t{200} << 20}) {
    Trial trial(1);
    hash_bits_in_use = UINT64_MAX;
    trial.budget = {memory, 0, 4};
    trial.resources = {4, 64 << 20, ".", 30'000};
    std::vector<Row> rows(90'000);
    for (size_t index = 0; index < rows.size(); ++index) {
      const size_t key = trial.dice.one_in(4) ? 0 : trial.dice.below(40'000);
      rows[index] = {{std::to_string(key), std::string(key % 20, 'x')}, index, std::to_string(index % 3)};
    }
    save("data", rows);
    trial.aggregate(Trial::input("data"), false, "result");
    require_same_text(Scratch::get("result"), model_of_aggregates(rows));
  }
}

TEST_CASE("keyed: anti-joins and first rows are those of a std::set") {
  const uint64_t spilled_before = counters.bytes_spilled;
  for (unsigned seed = 0; seed < 60; ++seed) {
    CAPTURE(seed);
    Trial trial(seed);
    const bool learns = trial.dice.one_in(2), wants_both = trial.dice.one_in(2);
    const std::vector<Row> keys = learns ? std::vector<Row>() : trial.rows(), rows = trial.rows();
    save("keys", keys);
    save("data", rows);
    std::set<Key> known;
    for (const Row& row : keys) known.insert(row.key);
    std::string expected[2];
    for (const Row& row : rows) {
      expected[known.count(row.key)] += line_of(row);
      if (learns) known.insert(row.key);
    }
    const auto [found_unknown, found_known] = trial.sift(learns, wants_both);
    require_same_text(found_unknown, expected[0]);
    require_same_text(found_known, wants_both ? expected[1] : "");
  }
  CHECK(counters.bytes_spilled > spilled_before);
}

}  // namespace
}  // namespace fanfold
