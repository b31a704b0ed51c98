// digest SEPARATOR ordered|unordered copied|computed PATH: prints the rows and a hash of the table in a file,
// or of the tables below a folder. It shares no code with the tools whose output it judges.
//
// Quoting, line ends and file names never count. An unordered table's header and row order do not, and
// nor do a computed table's header and the spelling of its numbers, which count to a thousandth.
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <charconv>
#include <cinttypes>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <string_view>

namespace {

struct Rules {
  char separator;
  bool ordered;
  bool computed;
};

struct Digest {
  uint64_t rows = 0;
  uint64_t hash = 0;
};

template <class Number>
uint64_t hash_number(Number number, uint64_t seed) {
  return XXH3_64bits_withSeed(&number, sizeof number, seed);
}

uint64_t hash_cell(std::string_view cell, bool computed, uint64_t seed) {
  if (computed) {
    double number = 0;
    const auto [end, error] = std::from_chars(cell.begin(), cell.end(), number);
    // Rounding at an irrational place keeps short decimals, and so their floating errors, off the edge.
    constexpr double edge = 0.3819660112501051;
    if (error == std::errc{} && end == cell.end()) return hash_number(std::floor(number * 1000 + edge), seed);
  }
  return XXH3_64bits_withSeed(cell.data(), cell.size(), seed);
}

// Reads a cell's value, and returns the byte that ended it.
int read_cell(FILE* file, char separator, std::string& value) {
  value.clear();
  int byte = getc_unlocked(file);
  if (byte == '"') {
    while ((byte = getc_unlocked(file)) != EOF && (byte != '"' || (byte = getc_unlocked(file)) == '"')) {
      value.push_back(static_cast<char>(byte));
    }
  }
  for (; byte != separator && byte != '\n' && byte != EOF; byte = getc_unlocked(file)) {
    if (byte != '\r') value.push_back(static_cast<char>(byte));
  }
  return byte;
}

void add_file(const char* path, const Rules& rules, Digest& total) {
  FILE* file = std::fopen(path, "r");
  if (file == nullptr) {
    std::perror(path);
    std::exit(1);
  }
  const bool header_counts = rules.ordered && !rules.computed;
  Digest table;
  std::string value;
  uint64_t row = 0;
  for (int end = 0; end != EOF;) {
    end = read_cell(file, rules.separator, value);
    if (end == EOF && row == 0 && value.empty()) break;
    row = hash_cell(value, rules.computed, row);
    if (end == rules.separator) continue;
    if (table.rows++ > 0 || header_counts) table.hash += hash_number(row, rules.ordered ? table.rows : 0);
    row = 0;
  }
  std::fclose(file);
  total.rows += table.rows;
  total.hash += hash_number(table.hash, 0);
}

}  // namespace

int main(int argc, char** argv) {
  using namespace std::literals;
  if (argc != 5) {
    std::fputs("usage: digest SEPARATOR ordered|unordered copied|computed PATH\n", stderr);
    return 2;
  }
  const Rules rules{argv[1][0], argv[2] == "ordered"sv, argv[3] == "computed"sv};
  Digest total;
  if (std::filesystem::is_directory(argv[4])) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(argv[4])) {
      const bool hidden = entry.path().filename().native().starts_with('.');
      if (entry.is_regular_file() && !hidden) add_file(entry.path().c_str(), rules, total);
    }
  } else {
    add_file(argv[4], rules, total);
  }
  std::printf("%" PRIu64 " rows, %016" PRIx64 "\n", total.rows, total.hash);
}
