#pragma once

#include <random>
#include <string>
#include <string_view>

namespace fanfold {

// Seeded choices that are the same with every standard library.
class Dice {
 public:
  explicit Dice(unsigned seed) : random_(seed) {}

  size_t below(size_t limit) { return random_() % limit; }
  bool one_in(size_t odds) { return odds != 0 && below(odds) == 0; }
  template <class T>
  T among(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }
  char among(std::string_view bytes) { return bytes[below(bytes.size())]; }

 private:
  std::mt19937 random_;
};

// Makes CSV text. Odds are "one in", and 0 is never: each table has only some oddities, so that the reader's
// paths for clean stretches run too, and give way to the others at any place.
class RandomTable {
 public:
  explicit RandomTable(Dice& dice) : dice_(dice) {}

 private:
  Dice& dice_;
  size_t odds() { return dice_.among<size_t>({0, 0, 2, 10, 60}); }

 public:
  char separator = dice_.among(",,;\t|");
  char quote = dice_.one_in(8) ? '\'' : '"';
  size_t width = dice_.among<size_t>({1, 1, 2, 2, 3, 5, 9, 40, 150});
  size_t longest = width > 9 ? 3 : dice_.among<size_t>({2, 6, 6, 30, 200});
  size_t quoted = odds(), odd_bytes = odds(), spaced = odds(), blank = odds(), other_ends = odds();
  size_t ragged = 0, malformed = 0;
  std::string_view line_end = any_line_end();

  std::string header() const {
    std::string text = "c0";
    for (size_t column = 1; column < width; ++column) text += separator + ("c" + std::to_string(column));
    return text.append(line_end);
  }

  std::string rows(size_t count) {
    std::string text;
    for (size_t made = 0; made < count; ++made) {
      text += row();
      if (made + 1 < count || !dice_.one_in(3)) text += dice_.one_in(other_ends) ? any_line_end() : line_end;
    }
    return text;
  }

  std::string row() {
    const bool is_blank = dice_.one_in(blank);
    const size_t cells = dice_.one_in(is_blank ? 2 : ragged) ? 1 + dice_.below(width + 2) : width;
    std::string text;
    for (size_t column = 0; column < cells; ++column) {
      if (column > 0) text += separator;
      text += spaces();
      if (!is_blank && (column < width || dice_.one_in(2)))
        text += dice_.one_in(quoted) ? in_quotes() : bare();
      text += spaces();
    }
    return text;
  }

 private:
  std::string_view any_line_end() {
    return dice_.among<std::string_view>({"\n", "\n", "\r\n", "\r\n", "\r"});
  }

  std::string spaces() {
    if (!dice_.one_in(spaced)) return {};
    return std::string(dice_.one_in(40) ? 70 : 1, separator != '\t' && dice_.one_in(4) ? '\t' : ' ');
  }

  std::string bare() {
    std::string text;
    for (size_t left = dice_.below(longest + 1); left > 0; --left) {
      const char byte = dice_.among(dice_.one_in(odd_bytes) ? "\"\"\"' ,;|\t\xC3" : "abc012");
      const bool would_open = byte == quote && text.find_first_not_of(" \t") == text.npos;
      if (byte != separator && !would_open) text += byte;
    }
    return text;
  }

  std::string in_quotes() {
    std::string inner;
    if (dice_.one_in(12)) {
      // Rows inside a cell, which a scan that starts among them takes for real ones.
      for (size_t left = 1 + dice_.below(6); left > 0; --left) inner += header();
    }
    for (size_t left = dice_.below(longest + 1); left > 0; --left) {
      inner += dice_.one_in(6) ? separator : dice_.among(dice_.one_in(odd_bytes) ? "\"\"'\n\r ,;|\t" : "abc");
    }
    std::string text(1, quote);
    for (const char byte : inner) text.append(byte == quote ? 2 : 1, byte);
    if (!dice_.one_in(malformed)) return text + quote;
    return text + dice_.among<std::string>({"", {quote, 'x'}, {quote, ' ', 'x'}, {quote, ' ', quote}});
  }
};

}  // namespace fanfold
