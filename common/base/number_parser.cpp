#include "base/number_parser.h"

#include <bit>
#include <string>
#include <tuple>

#include "base/number_big.h"
#include "base/text.h"

namespace fanfold {
namespace {

constexpr size_t most_quick_digits = 24;

// Of the word that ends `skipped` bytes before the end of a text, keeps what lies in the last `count` bytes.
uint64_t last_bytes(size_t count, size_t skipped = 0) {
  constexpr uint64_t ones = ~uint64_t{0};
  static constexpr std::array<uint64_t, 6> zeros_then_ones{0, 0, 0, ones, ones, ones};
  return load<uint64_t>(reinterpret_cast<const char*>(&zeros_then_ones[2]) + count - skipped);
}

// Digits become bytes from 0 to 9.
uint64_t load_digits(const char* from) { return load<uint64_t>(from) ^ each_byte * '0'; }

// The high bit of each byte that is no digit. After a byte beyond ASCII, the next may be marked in error.
uint64_t non_digits(uint64_t digits) { return ((digits + each_byte * 0x76) | digits) & each_byte * 0x80; }

int64_t value_of(uint64_t digits) {
  const uint64_t twos = digits * (10 << 8 | 1) >> 8 & 0x00FF00FF00FF00FF;
  const uint64_t fours = twos * (100 << 16 | 1) >> 16 & 0x0000FFFF0000FFFF;
  return static_cast<int64_t>(fours * (uint64_t{10000} << 32 | 1) >> 32);
}

// The quick readers take the usual forms with no branch on a sign or a length. Each gives
// up on anything else.

Number::Kind missing_if(bool empty) { return empty ? Number::Kind::missing : Number::Kind::small; }

[[gnu::always_inline]] inline bool parse_digits(std::string_view cell, Number& out) {
  if (cell.size() > 8) return false;
  const uint64_t digits = load_digits(cell.data() + cell.size() - 8) & last_bytes(cell.size());
  out = Number(value_of(digits), 0, missing_if(cell.empty()));
  return non_digits(digits) == 0;
}

size_t minus_size(std::string_view cell) { return std::min<size_t>(*cell.data() == '-', cell.size()); }

// Up to eight bytes after the sign, with the point anywhere.
[[gnu::always_inline]] inline bool parse_short(std::string_view cell, char point_byte, Number& out) {
  const size_t sign = minus_size(cell), size = cell.size() - sign;
  if (size > 8) return false;
  const uint64_t bytes = load_digits(cell.data() + cell.size() - 8) & last_bytes(size);
  const uint64_t point = non_digits(bytes) >> 7, has_point = point != 0;
  const uint64_t before = point - has_point, after = ~((point << 8) - has_point);
  const int64_t value = value_of((bytes & before) << 8 | (bytes & after));
  out = Number((value ^ -sign) + sign, -(std::popcount(after) / 8 & 7), missing_if(cell.empty()));
  const bool only_point =
      ((bytes & ~(before | after)) == point * (point_byte ^ '0')) & ((point & before) == 0);
  return only_point & (size >= has_point + !cell.empty());
}

// What follows a number's whole part.
struct Tail {
  size_t places;
  bool has_point;
};

// A guess, from the first byte that is no digit.
[[gnu::always_inline]] inline Tail tail_of(std::string_view cell) {
  const size_t sign = minus_size(cell);
  const size_t whole = std::countr_zero(non_digits(load_digits(cell.data() + sign))) / 8;
  const bool has_point = (whole < 8) & (sign + whole < cell.size());
  return {(cell.size() - sign - whole - 1) & -size_t{has_point}, has_point};
}

// A bare cell has no sign and is not empty, which halves the work.
template <size_t words, bool bare = false>
[[gnu::always_inline]] inline bool parse_with_tail(std::string_view cell, Tail tail, char point,
                                                   Number& out) {
  const size_t sign = bare ? 0 : minus_size(cell), filled = bare || !cell.empty();
  const size_t count = cell.size() - sign - (tail.has_point & filled);
  if (count > 8 * words || tail.places > most_quick_digits) return false;
  const char* end = cell.data() + cell.size();
  uint64_t wrong = 0;
  int64_t value = 0;
#pragma GCC unroll 3
  for (size_t skipped = 8 * words - 8; skipped < 8 * words; skipped -= 8) {
    // Loading the whole part from a byte further back closes the gap that the point leaves.
    const uint64_t fraction = load<uint64_t>(end - skipped - 8),
                   whole = load<uint64_t>(end - skipped - 8 - tail.has_point);
    const uint64_t joined = whole ^ ((whole ^ fraction) & last_bytes(tail.places, skipped));
    const uint64_t digits = (joined ^ each_byte * '0') & last_bytes(count, skipped);
    wrong |= non_digits(digits);
    value = value * 100'000'000 + value_of(digits);
    if (skipped == 16 && value >= INT64_MAX / powers_of_ten<int64_t>[16]) return false;
  }
  out = Number((value ^ -sign) + sign, -(tail.places & -filled), missing_if(filled == 0));
  const bool fits =
      (count >= std::max<size_t>(tail.places, 1)) & (!tail.has_point | (*(end - 1 - tail.places) == point));
  return (wrong == 0) & (fits | !filled);
}

// A number's text, taken apart.
struct Parts {
  bool negative = false;
  std::string_view whole, fraction;
  int64_t exponent = 0;
  int64_t coefficient = 0;
  bool overflow = false;  // of the coefficient
};

std::string_view take_digits(const char*& at, const char* end, Parts& parts) {
  const char* start = at;
  for (size_t count = 8; count == 8; at += count) {
    const uint64_t digits = load_digits(at);
    count = std::min<size_t>(std::countr_zero(non_digits(digits)) / 8, end - at);
    const int64_t value = value_of(digits << (-8 * count & 63) & last_bytes(count));
    parts.overflow |=
        __builtin_mul_overflow(parts.coefficient, powers_of_ten<int64_t>[count], &parts.coefficient);
    parts.overflow |= __builtin_add_overflow(parts.coefficient, value, &parts.coefficient);
  }
  return {start, at};
}

bool take_sign(const char*& at, const char* end) {
  const char sign = at < end ? *at : '0';
  at += (sign == '-') | (sign == '+');
  return sign == '-';
}

[[gnu::always_inline]] inline bool split(std::string_view text, char point, Parts& parts) {
  const char *at = text.data(), *end = at + text.size();
  parts.negative = take_sign(at, end);
  parts.whole = take_digits(at, end, parts);
  if (at < end && *at == point) parts.fraction = take_digits(++at, end, parts);
  if (parts.whole.empty() && parts.fraction.empty()) return false;
  if (at == end) return true;
  if (ascii_lower(*at++) != 'e') return false;
  const bool negative = take_sign(at, end);
  if (at == end) return false;
  constexpr int64_t beyond_any_limit = int64_t{1} << 40;
  for (; at < end; ++at) {
    if (!is_digit(*at)) return false;
    parts.exponent = std::min(parts.exponent * 10 + (*at - '0'), beyond_any_limit);
  }
  if (negative) parts.exponent = -parts.exponent;
  return true;
}

bool assemble_long(const Parts& parts, int64_t most_digits, Arena& arena, Number& out) {
  const std::string all = std::string(parts.whole).append(parts.fraction);
  const size_t first = all.find_first_not_of('0'), end = all.find_last_not_of('0') + 1;
  if (first == all.npos) {
    out = Number(0);
    return std::abs(parts.exponent) <= most_digits;
  }
  const int64_t point = parts.exponent + static_cast<int64_t>(parts.whole.size());
  const int64_t exponent = point - static_cast<int64_t>(end);
  if (point - static_cast<int64_t>(first) > most_digits || -exponent > most_digits) return false;
  out = big::from_digits(parts.negative, std::string_view(all).substr(first, end - first), exponent, arena);
  return true;
}

// False if there would be too many digits on a side of the point.
[[gnu::always_inline]] inline bool assemble(const Parts& parts, int64_t most_digits, Arena& arena,
                                            Number& out) {
  const int64_t exponent = parts.exponent - static_cast<int64_t>(parts.fraction.size());
  if (parts.overflow || std::abs(exponent) > most_digits - 19)
    return assemble_long(parts, most_digits, arena, out);
  out = Number(parts.negative ? -parts.coefficient : parts.coefficient, exponent);
  return true;
}

bool parse_infinity(std::string_view text, Number& out) {
  const char *at = text.data(), *end = at + text.size();
  out = Number::infinity(take_sign(at, end));
  return equal_ignoring_ascii_case({at, end}, "inf") || equal_ignoring_ascii_case({at, end}, "infinity");
}

// Copies the text without its thousands marks, if they make groups of three.
bool ungroup(std::string_view text, std::string_view mark, char*& out) {
  const auto move_digits = [&] {
    size_t count = 0;
    for (; count < text.size() && is_digit(text[count]); ++count) *out++ = text[count];
    text.remove_prefix(count);
    return count;
  };
  if (text.starts_with('-') || text.starts_with('+')) {
    *out++ = text[0];
    text.remove_prefix(1);
  }
  // 0,500 can only be a fraction.
  if (const size_t count = move_digits(); count == 0 || count > 3 || (count == 1 && out[-1] == '0'))
    return false;
  while (text.starts_with(mark)) {
    text.remove_prefix(mark.size());
    if (move_digits() != 3) return false;
  }
  out = copy_padded(out, text.data(), text.size());
  return true;
}

}  // namespace

NumberParser::NumberParser(Spelling spelling) : spelling_(std::move(spelling)) {
  missing_like_number_ = std::ranges::any_of(
      spelling_.missing, [](const std::string& word) { return std::ranges::any_of(word, is_digit); });
}

bool NumberParser::parse(std::string_view cell, Arena& arena, Number& out) const {
  if (missing_like_number_ && spelling_.means_missing(cell)) return parse_unusual(cell, arena, out);
  return parse_digits(cell, out) || parse_short(cell, spelling_.point(), out) ||
         parse_with_tail<3>(cell, tail_of(cell), spelling_.point(), out) || parse_unusual(cell, arena, out);
}

size_t NumberParser::parse(std::span<const std::string_view> cells, Arena& arena, Number* out) const {
  size_t done = 0;
  // Goes on until a cell is no number, or is one for a more general reader. True if no other need try.
  const auto run = [&](auto quick) {
    for (size_t i = done;; ++i) {
      while (i < cells.size() && quick(cells[i], out[i])) ++i;
      done = i;
      if (i == cells.size()) return true;
      if (cells[i].empty() || is_digit(cells[i][0]) || cells[i][0] == '-') return false;
      if (!parse_unusual(cells[i], arena, out[i])) return true;
    }
  };
  const char point = spelling_.point();
  const auto next_tail = [&] {
    const size_t at = cells[done].find(point);
    return at == cells[done].npos ? Tail{0, false} : Tail{cells[done].size() - at - 1, true};
  };
  // A column tends to keep to one form, so the readers take over from each other, the quickest first.
  using Cell = std::string_view;
  std::ignore = run([](Cell cell, Number& n) { return parse_digits(cell, n); }) ||
                run([=, tail = next_tail()](Cell cell, Number& n) {
                  return parse_with_tail<1, true>(cell, tail, point, n);
                }) ||
                run([=, tail = next_tail()](Cell cell, Number& n) {
                  return parse_with_tail<2, true>(cell, tail, point, n);
                }) ||
                run([=](Cell cell, Number& n) { return parse_short(cell, point, n); }) ||
                run([=, tail = next_tail()](Cell cell, Number& n) {
                  return parse_with_tail<2>(cell, tail, point, n);
                }) ||
                run([&, point](Cell cell, Number& n) {
                  return parse_with_tail<3>(cell, tail_of(cell), point, n) || parse_unusual(cell, arena, n);
                });
  if (missing_like_number_) blank_missing(cells.first(done), out);
  return done;
}

bool NumberParser::parse_unusual(std::string_view cell, Arena& arena, Number& out) const {
  out = Number::missing();
  return spelling_.means_missing(cell) || parse_any(cell, arena, out) == Outcome::number;
}

void NumberParser::blank_missing(std::span<const std::string_view> cells, Number* out) const {
  for (const std::string& word : spelling_.missing) {
    const size_t tail_size = std::min<size_t>(word.size(), 8);
    uint64_t tail = 0;
    word.copy(reinterpret_cast<char*>(&tail) + 8 - tail_size, tail_size, word.size() - tail_size);
    const uint64_t caseless = last_bytes(tail_size) & each_byte * 0xDF;
    for (size_t i = 0; i < cells.size(); ++i) {
      const bool ends_alike =
          ((load<uint64_t>(cells[i].data() + cells[i].size() - 8) ^ tail) & caseless) == 0;
      if (ends_alike && equal_ignoring_ascii_case(cells[i], word)) out[i] = Number::missing();
    }
  }
}

NumberParser::Outcome NumberParser::parse_any(std::string_view cell, Arena& arena, Number& out) const {
  Parts parts;
  if (split(cell, spelling_.point(), parts)) {
    return assemble(parts, most_number_digits, arena, out) ? Outcome::number : Outcome::too_long;
  }
  if (parse_infinity(cell, out)) return Outcome::number;
  if (spelling_.thousands.empty()) return Outcome::malformed;

  std::array<char, 3 * most_number_digits + padding> plain;
  if (cell.size() + padding > plain.size()) return Outcome::malformed;
  char* end = plain.data();
  if (!ungroup(cell, spelling_.thousands, end) || end == plain.data() + cell.size())
    return Outcome::malformed;
  return parse_any({plain.data(), end}, arena, out);
}

bool NumberParser::is_too_long(std::string_view cell) const {
  Arena arena;
  Number ignored;
  return parse_any(cell, arena, ignored) == Outcome::too_long;
}

std::optional<Number> parse_printed(std::string_view text, Arena& arena) {
  if (text.empty()) return Number::missing();
  Number number;
  if (parse_infinity(text, number)) return number;
  std::array<char, 2 * padding> nearby{};
  Buffer far;
  char* padded = text.size() <= padding ? nearby.data() : far.room(text.size());
  Parts parts;
  if (!split({padded, text.copy(padded, text.size())}, '.', parts) || parts.exponent != 0)
    return std::nullopt;
  if (!assemble(parts, INT32_MAX / 4, arena, number)) return std::nullopt;
  return number;
}

}  // namespace fanfold
