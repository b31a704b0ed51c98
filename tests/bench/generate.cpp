// Writes seeded tables for the benchmark and the tests. It shares no code with the tools, and uses only
// integers, so that a seed gives the same bytes on every machine.
#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

namespace {

using std::string_view;

uint64_t mix(uint64_t bits) {
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

// A permutation of 0..count-1, since the factor is a prime above any count in use.
uint64_t shuffled(uint64_t index, uint64_t count) { return index % count * 2654435761 % count; }

struct Style {
  char separator = ',';
  string_view open{};
  string_view close{};
  string_view line_end = "\n";
};

// One run: its size, its random numbers and its output.
class Table {
 public:
  Table(uint64_t row_count, uint64_t seed, Style style) : rows(row_count), state_(mix(seed)), style_(style) {}

  const uint64_t rows;

  uint64_t below(uint64_t limit) { return (mix(state_ += 0x9e3779b97f4a7c15) >> 32) * limit >> 32; }
  bool percent(uint64_t share) { return below(100) < share; }
  // A tenth of the draws fall on a hundredth of the values.
  uint64_t skewed(uint64_t limit) {
    const uint64_t uniform = below(uint64_t{1} << 32);
    return shuffled((uniform * uniform >> 32) * limit >> 32, limit);
  }
  template <size_t size>
  string_view pick(const string_view (&choices)[size]) {
    return choices[below(size)];
  }

  Table& cell(string_view start = {}) {
    if (in_row_) text(style_.close).text({&style_.separator, 1});
    in_row_ = true;
    return text(style_.open).text(start);
  }
  Table& text(string_view bytes) {
    for (const char byte : bytes) buffer_[size_++] = byte;
    return *this;
  }
  Table& number(uint64_t value, int width = 1, char fill = '0', int base = 10) {
    std::array<char, 20> digits{};
    const char* end = std::to_chars(digits.begin(), digits.end(), value, base).ptr;
    for (; width > end - digits.data(); --width) buffer_[size_++] = fill;
    return text({digits.data(), end});
  }
  Table& cents(uint64_t value) { return number(value / 100).text(".").number(value % 100, 2); }
  void end_row() {
    text(style_.close).text(style_.line_end);
    in_row_ = false;
    if (size_ > flush_size) flush();
  }
  void flush() {
    if (std::fwrite(buffer_.data(), 1, size_, stdout) != size_ || std::fflush(stdout) != 0) {
      std::perror("generate");
      std::exit(1);
    }
    size_ = 0;
  }

 private:
  static constexpr size_t flush_size = 1 << 18;  // No row is longer than this.

  uint64_t state_;
  Style style_;
  bool in_row_ = false;
  std::vector<char> buffer_ = std::vector<char>(2 * flush_size);
  size_t size_ = 0;
};

template <class Row>
void write_rows(Table& table, std::initializer_list<string_view> header, Row row) {
  for (const string_view name : header) table.cell(name);
  if (header.size() > 0) table.end_row();
  for (uint64_t index = 0; index < table.rows; ++index) {
    row(index);
    table.end_row();
  }
}

struct CensusColumn {
  std::string name;
  int width;
  uint64_t values;  // From 1 to this.
  uint64_t empty_percent = 0;
};

// The shape of the American Community Survey's person file: answers, then flags, then 80 weights.
std::vector<CensusColumn> census_columns() {
  std::vector<CensusColumn> columns(1);
  for (int position = 1; position <= 286; ++position) {
    const std::string digits = std::to_string(position);
    if (position >= 207) {
      columns.push_back({"PWGTP" + std::to_string(position - 206), 1, 150});
    } else if (position >= 131) {
      columns.push_back({"F" + digits, 1, 2});
    } else if (position % 9 == 0) {
      columns.push_back({"Q" + digits, 4, 9000, 50});
    } else {
      columns.push_back({"Q" + digits, 1, 6, position % 2 == 0 ? 10U : 65U});
    }
  }
  columns[1] = {"RT", 1, 1};
  columns[2] = {"SERIALNO", 7, 1500000};
  columns[3] = {"DIVISION", 1, 9};
  columns[5] = {"PUMA", 5, 12000};
  columns[6] = {"REGION", 1, 4};
  columns[7] = {"ST", 2, 56};
  columns[8] = {"ADJINC", 7, 1100000};
  columns[9] = {"PWGTP", 5, 300};
  columns[10] = {"AGEP", 2, 90};
  columns[40] = {"MAR", 1, 5};
  columns[66] = {"SCHL", 2, 24, 3};
  columns[68] = {"SEX", 1, 2};
  columns[88] = {"HISP", 2, 24};
  columns[104] = {"PINCP", 7, 150000};
  columns[112] = {"RAC1P", 1, 9};
  return columns;
}

void census(Table& t) {
  const std::vector<CensusColumn> columns = census_columns();
  for (size_t position = 1; position < columns.size(); ++position) t.cell(columns[position].name);
  t.end_row();
  write_rows(t, {}, [&](uint64_t) {
    uint64_t age = 0;
    t.cell("P");
    for (size_t position = 2; position < columns.size(); ++position) {
      const CensusColumn& column = columns[position];
      const uint64_t value = 1 + t.below(column.values);
      t.cell(position == 2 ? "2021HU" : "");
      if (position == 10) age = value;
      if (position == 104 && age < 15) continue;
      if (position == 104 && t.percent(17)) {
        t.text(t.percent(5) ? "-001200" : "0000000");
      } else if (column.empty_percent == 0 || !t.percent(column.empty_percent)) {
        t.number(value, column.width);
      }
    }
  });
}

constexpr uint64_t users = 1000000;
constexpr uint64_t items = 200000;

template <class User, class Item>
void click_log(Table& t, User user, Item item, uint64_t short_percent = 0) {
  static constexpr string_view pages[] = {"home", "search", "product", "cart", "checkout"};
  write_rows(t, {"user", "ts", "page", "item", "price"}, [&](uint64_t row) {
    t.cell("u").number(user(row), 7);
    t.cell().number(1700000000 + row / 8);
    t.cell(t.pick(pages));
    t.cell("i").number(item(row), 6);
    if (!t.percent(short_percent)) t.cell().cents(1 + t.below(50000));
  });
}

auto skewed_below(Table& t, uint64_t limit) {
  return [&t, limit](uint64_t) { return t.skewed(limit); };
}

// Takes exactly three different values for every four rows.
auto mostly_distinct(const Table& t) {
  return [count = std::max<uint64_t>(1, t.rows * 3 / 4)](uint64_t row) { return shuffled(row, count); };
}

void clicks(Table& t) { click_log(t, skewed_below(t, users), skewed_below(t, items)); }
void clicks_10k(Table& t) { click_log(t, skewed_below(t, 10000), skewed_below(t, items)); }
void ragged(Table& t) { click_log(t, skewed_below(t, users), skewed_below(t, items), 1); }
void many_groups(Table& t) { click_log(t, mostly_distinct(t), skewed_below(t, items)); }

void one_group(Table& t) {
  const auto user = [](uint64_t) { return 1; };
  click_log(t, user, mostly_distinct(t));
}

void hot_key(Table& t) {
  const auto user = [&](uint64_t) { return t.percent(50) ? 1 : t.skewed(users); };
  click_log(t, user, skewed_below(t, items));
}

void sorted(Table& t) {
  const auto user = [](uint64_t row) { return row / 20; };
  click_log(t, user, skewed_below(t, items));
}

void keys(Table& t) {
  write_rows(t, {"user"}, [&](uint64_t row) { t.cell("u").number(2 * shuffled(row, t.rows), 7); });
}

constexpr string_view english[] = {
    "the",    "of",      "and",     "a",      "to",      "in",     "was",   "it",      "for",      "with",
    "screen", "arrived", "quickly", "broken", "works",   "price",  "would", "again",   "delivery", "quality",
    "never",  "after",   "weeks",   "cable",  "battery", "better", "than",  "ordered", "because",  "manual"};

constexpr string_view multilingual[] = {"Größe",  "déjà",   "mañana", "źródło", "Привет", "данные", "λόγος",
                                        "東京都", "データ", "안녕",   "مرحبا",  "हिन्दी",  "🙂",   "table"};

template <size_t size>
void quoted_text(Table& t, const string_view (&words)[size], uint64_t mean_words) {
  t.cell("\"").text(t.pick(words));
  for (uint64_t left = t.below(2 * mean_words); left > 0; --left) {
    const uint64_t kind = t.below(1000);
    const string_view quote = kind >= 980 ? "\"\"" : "";
    t.text(kind < 15 ? ".\n" : kind < 100 ? ", " : " ").text(quote).text(t.pick(words)).text(quote);
    if (kind == 500) t.text(" refund #").number(t.below(100000));
  }
  t.text("\"");
}

template <size_t size>
void reviews(Table& t, const string_view (&words)[size], uint64_t mean_words, uint64_t stray_percent) {
  write_rows(t, {"id", "product", "text", "score", "author"}, [&](uint64_t row) {
    t.cell().number(row + 1);
    t.cell().number(10 + t.below(30));
    t.text(t.percent(stray_percent) ? "\" monitor" : "in monitor");
    quoted_text(t, words, mean_words);
    t.cell().number(1 + t.below(5));
    t.cell("u").number(t.skewed(users), 7);
  });
}

void prose(Table& t) { reviews(t, english, 36, 0); }
void stray(Table& t) { reviews(t, english, 36, 2); }
void utf8(Table& t) { reviews(t, multilingual, 200, 0); }

void fixed(Table& t) {
  write_rows(t, {}, [&](uint64_t) {
    t.number(10000 + t.below(90000)).text(" ").number(1998 + t.below(10));
    t.number(1 + t.below(12), 2).text("   ").number(t.below(1100), 5, ' ');
    t.number(t.below(1000), 7, ' ').number(t.below(700), 4, ' ');
    for (int field = 0; field < 8; ++field) t.number(t.below(10000), 6, ' ');
  });
}

void narrow(Table& t) {
  write_rows(t, {"x", "y"}, [&](uint64_t) {
    t.cell().number(t.below(100));
    t.cell().number(t.below(1000));
  });
}

void wide(Table& t) {
  constexpr int columns = 2000;
  for (int column = 1; column <= columns; ++column) t.cell("c").number(column);
  t.end_row();
  write_rows(t, {}, [&](uint64_t) {
    for (int column = 0; column < columns; ++column) t.cell().number(t.below(1000));
  });
}

void floats(Table& t) {
  write_rows(t, {"sensor", "x", "y", "z"}, [&](uint64_t) {
    t.cell("s").number(t.below(1000));
    for (int column = 0; column < 3; ++column) {
      t.cell(t.percent(30) ? "-" : "").number(1 + t.below(9)).text(".");
      t.number(t.below(100000000), 8).number(t.below(100000000), 8);
    }
  });
}

void web(Table& t) {
  write_rows(t, {"uuid", "url", "bytes"}, [&](uint64_t) {
    const uint64_t high = mix(1 + t.skewed(users));
    const uint64_t low = mix(high);
    t.cell().number(high >> 32, 8, '0', 16);
    for (const uint64_t part : {high >> 16, high, low >> 48}) t.text("-").number(part & 0xffff, 4, '0', 16);
    t.text("-").number(low & 0xffffffffffff, 12, '0', 16);
    const uint64_t page = t.skewed(items);
    t.cell("https://shop.example.org/catalogue");
    for (uint64_t depth = 0; depth <= page % 4; ++depth) {
      t.text("/").text(english[mix(page + depth) % std::size(english)]);
    }
    t.text("?id=").number(page).cell().number(t.below(100000));
  });
}

void spellings(Table& t) {
  static constexpr string_view names[] = {"pear", "Pear", "PEAR", "éclair", "Éclair", "fig", "FIG"};
  static constexpr string_view fractions[] = {"", "", ".0", ".00"};
  write_rows(t, {"name", "code", "amount"}, [&](uint64_t) {
    t.cell(t.pick(names)).number(t.skewed(30000));
    const int width = t.percent(30) ? 7 : 1;
    t.cell().number(t.skewed(100000), width).text(t.pick(fractions));
    t.cell().cents(t.below(50000));
  });
}

void weather(Table& t) {
  write_rows(t, {"wban", "date", "time", "hp"}, [&](uint64_t) {
    t.cell().number(93000 + t.below(1000));
    t.cell().number(1998 + t.below(10)).text("-").number(1 + t.below(12), 2);
    t.text("-").number(1 + t.below(28), 2).cell().number(100 * t.below(24), 4).cell();
    if (t.percent(5)) {
      t.text(t.percent(50) ? "M" : "T");
    } else {
      t.cents(t.below(300));
    }
  });
}

void ledger(Table& t) {
  static constexpr string_view notes[] = {"Miete", "Geb\xfchr", "Caf\xe9", "Gehalt", "R\xfcgen"};
  write_rows(t, {"account", "booked", "amount", "note"}, [&](uint64_t) {
    t.cell("DE").number(t.below(1000), 8);
    t.cell().number(1 + t.below(28), 2).text(".").number(1 + t.below(12), 2);
    t.text(".").number(2015 + t.below(10)).cell();
    const uint64_t thousands = t.below(20);
    if (thousands > 0) t.number(thousands).text(".");
    t.number(t.below(1000), thousands > 0 ? 3 : 1).text(",").number(t.below(100), 2).cell(t.pick(notes));
  });
}

struct Shape {
  const char* name;
  void (*write)(Table&);
  const char* summary;
  Style style{};
};

constexpr Shape shapes[] = {
    {"census", census, "286 short cells; two thirds have AGEP ($10) >= 18 and PINCP ($104) > 1000"},
    {"clicks", clicks, "user,ts,page,item,price; 1 M users and 200,000 items, both skewed, and 5 pages"},
    {"clicks-crlf", clicks, "the same with CRLF", {.line_end = "\r\n"}},
    {"clicks-quoted", clicks, "the same with every cell quoted", {.open = "\"", .close = "\""}},
    {"clicks-padded", clicks, "the same with spaces around every cell", {.open = "  ", .close = " "}},
    {"clicks-10k", clicks_10k, "clicks by 10,000 users"},
    {"ragged", ragged, "clicks, of which 1% lack their last cell"},
    {"sorted", sorted, "clicks in order of user, 20 for each"},
    {"hot-key", hot_key, "clicks, half of them by u0000001"},
    {"many-groups", many_groups, "clicks by ROWS * 3/4 users"},
    {"one-group", one_group, "clicks by one user on ROWS * 3/4 items"},
    {"keys", keys, "user; the first ROWS even-numbered users, shuffled"},
    {"prose", prose, "id,product,text,score,author; text holds commas, doubled quotes and line breaks"},
    {"stray", stray, "the same with a bare quote in 2% of the products"},
    {"utf8", utf8, "the same columns with 2 kB of text in many scripts"},
    {"fixed", fixed, "80-byte lines, no header; wban=1-5,month=7-12,max=16-20,min=28-31"},
    {"narrow", narrow, "x,y; small integers"},
    {"wide", wide, "c1...c2000; small integers"},
    {"floats", floats, "sensor,x,y,z; 17 digits"},
    {"web", web, "uuid,url,bytes; 1 M UUIDs and 200,000 URLs"},
    {"spellings", spellings, "name,code,amount; names in mixed case, codes as 7, 007 and 7.0"},
    {"weather", weather, "wban,date,time,hp; 5% of hp is M or T"},
    {"ledger", ledger, "account;booked;amount;note in Latin-1, with 31.01.2024 and 1.234,56", {';'}},
};

bool parse(string_view text, uint64_t& number) {
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc{} && end == text.end();
}

}  // namespace

int main(int argc, char** argv) {
  uint64_t rows = 0;
  uint64_t seed = 1;
  if ((argc == 3 || (argc == 4 && parse(argv[3], seed))) && parse(argv[2], rows)) {
    for (const Shape& shape : shapes) {
      if (std::strcmp(shape.name, argv[1]) != 0) continue;
      Table table(rows, seed, shape.style);
      shape.write(table);
      table.flush();
      return 0;
    }
  }
  std::fputs("usage: generate SHAPE ROWS [SEED]\n", stderr);
  for (const Shape& shape : shapes) std::fprintf(stderr, "  %-14s %s\n", shape.name, shape.summary);
  return 2;
}
